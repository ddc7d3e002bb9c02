//! The textbook's conditions in terms of α, on plain vectors. It shares no code with the library.

use mercer_svm::{Certificate, StandardKernel, SvcModel, SvrModel};

use crate::data::Data;

pub(crate) fn kernel_value(kernel: StandardKernel, x: &[f64], z: &[f64]) -> f64 {
    let dot = || x.iter().zip(z).map(|(x, z)| x * z).sum::<f64>();
    let squared_distance = || x.iter().zip(z).map(|(x, z)| (x - z).powi(2)).sum::<f64>();
    match kernel {
        StandardKernel::Linear => dot(),
        StandardKernel::Polynomial { degree, gamma, coef0 } => {
            (gamma * dot() + coef0).powi(degree as i32)
        }
        StandardKernel::Rbf { gamma } => (-gamma * squared_distance()).exp(),
        StandardKernel::Laplace { gamma } => (-(gamma * squared_distance()).sqrt()).exp(),
        StandardKernel::Matern { gamma } => {
            let r = (gamma * squared_distance()).sqrt();
            (1.0 + 5f64.sqrt() * r + 5.0 * r * r / 3.0) * (-5f64.sqrt() * r).exp()
        }
        StandardKernel::Sigmoid { gamma, coef0 } => (gamma * dot() + coef0).tanh(),
        StandardKernel::Precomputed => unreachable!(),
    }
}

pub(crate) fn weighted_sum(
    kernel: StandardKernel,
    data: &Data,
    support: &[usize],
    beta: &[f64],
    x: &[f64],
) -> f64 {
    let term = |(&row, beta): (&usize, &f64)| beta * kernel_value(kernel, x, &data.rows[row]);
    support.iter().zip(beta).map(term).sum()
}

#[derive(Debug, Default)]
pub(crate) struct Verdict {
    pub(crate) primal: f64,
    pub(crate) dual: f64,
    /// LIBSVM's m(α) − M(α).
    pub(crate) violation: f64,
}

impl Verdict {
    #[track_caller]
    pub(crate) fn assert_matches(&self, certificate: Certificate, tolerance: f64) {
        let scale = tolerance * self.primal.abs().max(self.dual.abs()).max(1.0);
        let gap = certificate.duality_gap.unwrap_or(self.primal - self.dual);
        let differences = [
            certificate.primal_objective - self.primal,
            certificate.dual_objective - self.dual,
            gap - (self.primal - self.dual),
        ];
        let is_close = differences.iter().all(|difference| difference.abs() <= scale);
        let violations = (certificate.kkt_violation - self.violation).abs();
        assert!(is_close && violations <= 10.0 * tolerance, "{self:?}, {certificate:?}");
    }
}

/// One α, as LIBSVM sees it: its sign, value and bound, and the gradient of the minimised dual.
struct Multiplier {
    y: f64,
    alpha: f64,
    cost: f64,
    gradient: f64,
}

/// Asserts that α is feasible and that b, if given, is as promised. Returns the violation.
fn violation(multipliers: &[Multiplier], bias: Option<f64>) -> f64 {
    assert!(multipliers.iter().all(|m| (0.0..=m.cost).contains(&m.alpha)));
    let mass: f64 = multipliers.iter().map(|m| m.alpha).sum();
    assert!(multipliers.iter().map(|m| m.y * m.alpha).sum::<f64>().abs() <= 1e-11 * mass);
    let can =
        |m: &Multiplier, sign: f64| if m.y * sign > 0.0 { m.alpha < m.cost } else { m.alpha > 0.0 };
    let values = |sign| multipliers.iter().filter(move |m| can(m, sign)).map(|m| -m.y * m.gradient);
    let (top, bottom) =
        (values(1.0).fold(f64::MIN, f64::max), values(-1.0).fold(f64::MAX, f64::min));
    let free = multipliers.iter().filter(|m| can(m, 1.0) && can(m, -1.0));
    let free: Vec<f64> = free.map(|m| -m.y * m.gradient).collect();
    let mean = free.iter().sum::<f64>() / free.len() as f64;
    let promised = if free.is_empty() { top.midpoint(bottom) } else { mean };
    let is_promised = |bias: f64| (bias - promised).abs() <= 1e-5 * bias.abs().max(1.0);
    assert!(bias.is_none_or(is_promised), "b is {bias:?}, not {promised}");
    (top - bottom).max(0.0)
}

type Model = SvcModel<StandardKernel, u32>;

/// The class that wins the most pairs by each row's scores, and the earliest of those that tie.
pub(crate) fn winners(classes: u32, scores: &[f64]) -> Vec<u32> {
    let pairs = Vec::from_iter((0..classes).flat_map(|a| (a + 1..classes).map(move |b| [a, b])));
    let winner = |scores: &[f64]| {
        let won = || pairs.iter().zip(scores).map(|(pair, &score)| pair[usize::from(score > 0.0)]);
        (0..classes).rev().max_by_key(|&class| won().filter(|&by| by == class).count()).unwrap()
    };
    scores.chunks(pairs.len()).map(winner).collect()
}

pub(crate) fn classifier(model: &Model, data: &Data, cost: impl Fn(usize) -> f64) -> Verdict {
    pairs(model, data, cost, true)
}

/// Its b is the best for its β, and not the mean over the free rows.
pub(crate) fn stopped_classifier(model: &Model, data: &Data, cost: f64) -> Verdict {
    pairs(model, data, |_| cost, false)
}

fn pairs(model: &Model, data: &Data, cost: impl Fn(usize) -> f64, is_finished: bool) -> Verdict {
    let mut verdict = Verdict::default();
    for pair in model.pairs() {
        let (support, alpha, (&negative, &positive)) =
            (pair.support(), pair.alpha(), pair.classes());
        let sign = |row: usize| if data.labels[row] == positive { 1.0 } else { -1.0 };
        let beta: Vec<f64> =
            support.iter().zip(&alpha).map(|(&row, alpha)| sign(row) * alpha).collect();
        let mut multipliers = Vec::new();
        let is_own = |&row: &usize| [negative, positive].contains(&data.labels[row]);
        for row in (0..data.rows.len()).filter(is_own) {
            let (y, cost) = (sign(row), cost(row));
            let sum = weighted_sum(*model.kernel(), data, &support, &beta, &data.rows[row]);
            let alpha = support.binary_search(&row).map_or(0.0, |place| alpha[place]);
            verdict.primal +=
                alpha * y * sum / 2.0 + cost * (1.0 - y * (sum + pair.bias())).max(0.0);
            verdict.dual += alpha - alpha * y * sum / 2.0;
            multipliers.push(Multiplier { y, alpha, cost, gradient: y * sum - 1.0 });
        }
        verdict.violation =
            verdict.violation.max(violation(&multipliers, is_finished.then(|| pair.bias())));
    }
    verdict
}

pub(crate) fn regression(model: &SvrModel<StandardKernel>, data: &Data, cost: f64) -> Verdict {
    let (mut verdict, mut multipliers, epsilon) = (Verdict::default(), Vec::new(), model.epsilon());
    for (row, (x, target)) in data.rows.iter().zip(&data.targets).enumerate() {
        let sum = weighted_sum(*model.kernel(), data, model.support(), model.coefficients(), x);
        let beta =
            model.support().binary_search(&row).map_or(0.0, |place| model.coefficients()[place]);
        verdict.primal +=
            beta * sum / 2.0 + cost * ((target - sum - model.bias()).abs() - epsilon).max(0.0);
        verdict.dual += beta * target - epsilon * beta.abs() - beta * sum / 2.0;
        for y in [1.0, -1.0] {
            let (alpha, gradient) = ((y * beta).max(0.0), y * (sum - target) + epsilon);
            multipliers.push(Multiplier { y, alpha, cost, gradient });
        }
    }
    Verdict { violation: violation(&multipliers, Some(model.bias())), ..verdict }
}
