//! One soft-margin SVM by three routes: SMO, its dual as a plain QP, and its primal as another.

use std::error::Error;

use mercer_optim::qp::{Problem, Solution, Solver};
use mercer_svm::{Linear, MatrixView, Svc};

/// A route's answer: the optimum, and w followed by b.
pub(crate) type Answer = Result<(f64, Vec<f64>), Box<dyn Error>>;

/// The rows, their labels ±1, and C.
pub(crate) struct Svm<'a>(pub(crate) &'a [Vec<f64>], pub(crate) &'a [f64], pub(crate) f64);

impl Svm<'_> {
    pub(crate) fn by_smo(&self) -> Answer {
        let Self(x, y, c) = *self;
        let (values, labels) = (x.concat(), y.iter().map(|&y| y > 0.0).collect::<Vec<_>>());
        let rows = MatrixView::dense(&values, x.len(), x[0].len())?;
        let fit = Svc::new(Linear).c(c).tolerance(1e-10).fit(rows, &labels)?;
        let pair = fit.model.pairs().next().ok_or("one class")?;
        let mut plane = vec![0.0; x[0].len()];
        pair.weights().into_iter().flatten().for_each(|(column, weight)| plane[column] = weight);
        plane.push(pair.bias());
        Ok((fit.report.certificate.primal_objective, plane))
    }

    /// Minimises ½ΣΣ αᵢαⱼyᵢyⱼxᵢ·xⱼ − Σαᵢ, with Σαᵢyᵢ = 0 and 0 ≤ α ≤ C. The equation's multiplier is b.
    pub(crate) fn by_dual(&self) -> Answer {
        let Self(x, y, c) = *self;
        let count = x.len();
        let entry = |i: usize, j: usize| {
            y[i] * y[j] * x[i].iter().zip(&x[j]).map(|(x, z)| x * z).sum::<f64>()
        };
        let p: Vec<_> = (0..count * count).map(|at| entry(at / count, at % count)).collect();
        let problem = Problem::new(count)
            .quadratic(MatrixView::dense(&p, count, count)?)?
            .linear(&vec![-1.0; count])?
            .rows(MatrixView::dense(y, 1, count)?, &[0.0], &[0.0])?
            .bounds(&vec![0.0; count], &vec![c; count])?;
        let solution = solve(&problem)?;
        let weight = |column: usize| (0..count).map(|i| solution.x[i] * y[i] * x[i][column]).sum();
        let plane = (0..x[0].len()).map(weight).chain([solution.y[0]]).collect();
        Ok((-solution.certificate.objective, plane))
    }

    /// Minimises ½‖w‖² + CΣξᵢ over (w, b, ξ), with yᵢ(w·xᵢ + b) + ξᵢ ≥ 1 and ξ ≥ 0.
    pub(crate) fn by_primal(&self) -> Answer {
        let Self(x, y, c) = *self;
        let (count, width) = (x.len(), x[0].len());
        let size = width + 1 + count;
        let parts =
            |w: f64, b: f64, slack: f64| [vec![w; width], vec![b], vec![slack; count]].concat();
        // Both matrices as compressed sparse rows.
        let (starts, columns): (Vec<_>, Vec<_>) =
            ((0..=size).collect(), (0..size as u32).collect());
        let diagonal = parts(1.0, 0.0, 0.0);
        let p = MatrixView::sparse(&starts, &columns, &diagonal, size)?;
        let (mut starts, mut columns, mut values) = (vec![0], Vec::new(), Vec::new());
        for (i, (row, label)) in x.iter().zip(y).enumerate() {
            columns.extend((0..=width).chain([width + 1 + i]).map(|column| column as u32));
            values.extend(row.iter().chain([&1.0]).map(|x| label * x).chain([1.0]));
            starts.push(values.len());
        }
        let (a, free) = (MatrixView::sparse(&starts, &columns, &values, size)?, f64::INFINITY);
        let problem = Problem::new(size)
            .quadratic(p)?
            .linear(&parts(0.0, 0.0, c))?
            .rows(a, &vec![1.0; count], &vec![free; count])?
            .bounds(&parts(-free, -free, 0.0), &vec![free; size])?;
        let solution = solve(&problem)?;
        Ok((solution.certificate.objective, solution.x[..=width].into()))
    }
}

fn solve(problem: &Problem) -> Result<Solution, Box<dyn Error>> {
    let solution = Solver::default().solve(problem, &Default::default())?;
    let status = solution.status;
    if status.is_success() { Ok(solution) } else { Err(status.to_string().into()) }
}

fn main() -> Result<(), Box<dyn Error>> {
    // Two clouds that overlap.
    let y: Vec<_> = (0..200).map(|i| if i % 2 == 0 { 1.0 } else { -1.0 }).collect();
    let point = |(y, i): (&f64, u8)| {
        vec![f64::from(i).sin() + 0.5 * y, (1.7 * f64::from(i)).cos() + 0.3 * y]
    };
    let x: Vec<_> = y.iter().zip(0..).map(point).collect();
    let svm = Svm(&x, &y, 10.0);
    for (route, answer) in
        [("SMO", svm.by_smo()), ("dual", svm.by_dual()), ("primal", svm.by_primal())]
    {
        let (optimum, plane) = answer?;
        println!("{route:6} optimum {optimum:.8}, w and b {plane:.8?}");
    }
    Ok(())
}
