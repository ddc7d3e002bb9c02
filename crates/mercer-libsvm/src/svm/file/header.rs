//! Reads the fields before `SV`. They may come in any order, but for lists after `nr_class`.

use super::{Header, Probability};
use crate::Malformed;
use crate::svm::probability::MARKS;
use crate::svm::{Kind, kernel};
use crate::tokens::{Tokens, quoted};

#[derive(Default)]
struct Fields {
    kind: Option<usize>,
    kernel: Option<usize>,
    degree: Option<u32>,
    gamma: Option<f64>,
    coef0: Option<f64>,
    classes: Option<u32>,
    total: Option<u32>,
    rho: Option<Vec<f64>>,
    labels: Option<Vec<i32>>,
    prob_a: Option<Vec<f64>>,
    prob_b: Option<Vec<f64>>,
    marks: Option<Vec<f64>>,
    class_sizes: Option<Vec<u32>>,
}

/// The header, and the number of support vectors that it promises.
pub(super) fn read(tokens: &mut Tokens<'_>) -> Result<(Header, usize), Malformed> {
    let mut fields = Fields::default();
    loop {
        match tokens.word("the next field, or SV,")? {
            b"SV" => return fields.assemble().map_err(|problem| tokens.error(problem)),
            name if fields.read(name, tokens)? => {}
            name => return Err(tokens.error(format!("{} is given twice", quoted(name)))),
        }
    }
}

impl Fields {
    /// Reads one field's values, and returns whether it is new.
    fn read(&mut self, field: &[u8], tokens: &mut Tokens<'_>) -> Result<bool, Malformed> {
        fn set<T>(slot: &mut Option<T>, value: Result<T, Malformed>) -> Result<bool, Malformed> {
            Ok(slot.replace(value?).is_none())
        }
        let name = str::from_utf8(field).unwrap_or_default();
        let classes = self.classes.map(|classes| classes as usize);
        let classes = classes.ok_or_else(|| tokens.error(format!("nr_class must precede {name}")));
        let pairs = classes.clone().map(|k| k.saturating_mul(k.saturating_sub(1)) / 2);
        match name {
            "svm_type" => set(&mut self.kind, tokens.choice(&Kind::NAMES, name)),
            "kernel_type" => set(&mut self.kernel, tokens.choice(&kernel::NAMES, name)),
            "degree" => set(&mut self.degree, tokens.integer(name)),
            "gamma" => set(&mut self.gamma, tokens.number(name)),
            "coef0" => set(&mut self.coef0, tokens.number(name)),
            "nr_class" => set(&mut self.classes, tokens.integer(name)),
            "total_sv" => set(&mut self.total, tokens.integer(name)),
            "rho" => set(&mut self.rho, list(tokens, name, pairs?, Tokens::offset)),
            "label" => set(&mut self.labels, list(tokens, name, classes?, Tokens::integer)),
            "probA" => set(&mut self.prob_a, tokens.numbers(pairs?, name)),
            "probB" => set(&mut self.prob_b, tokens.numbers(pairs?, name)),
            "prob_density_marks" => set(&mut self.marks, list(tokens, name, MARKS, Tokens::offset)),
            "nr_sv" => set(&mut self.class_sizes, list(tokens, name, classes?, Tokens::integer)),
            _ => Err(tokens.error(format!("{} is no field of a LIBSVM model", quoted(field)))),
        }
    }

    fn assemble(self) -> Result<(Header, usize), String> {
        let kind = Kind::ALL[given(self.kind, "svm_type")?];
        let number = given(self.kernel, "kernel_type")?;
        let kernel = kernel::numbered(
            number,
            if number == 1 { given(self.degree, "degree")? } else { 0 },
            if matches!(number, 1..=3) { given(self.gamma, "gamma")? } else { 0.0 },
            if matches!(number, 1 | 3) { given(self.coef0, "coef0")? } else { 0.0 },
        );
        let (classes, total) = (given(self.classes, "nr_class")?, given(self.total, "total_sv")?);
        let (mut labels, mut class_sizes) = (Vec::new(), Vec::new());
        if classes == 0 || (classes != 2 && !kind.is_classification()) {
            return Err(format!("a model of type {kind} cannot have nr_class {classes}"));
        } else if kind.is_classification() {
            let sizes = given(self.class_sizes, "nr_sv")?;
            let sum: u64 = sizes.iter().copied().map(u64::from).sum();
            if sum != u64::from(total) {
                return Err(format!("nr_sv adds up to {sum}, but total_sv is {total}"));
            }
            labels = given(self.labels, "label")?;
            class_sizes.extend(sizes.into_iter().map(|size| size as usize));
        }
        let probability = match kind {
            Kind::OneClass => self.marks.map(Probability::Marks),
            Kind::EpsilonSvr | Kind::NuSvr => self.prob_a.map(|a| Probability::Laplace(a[0])),
            _ => self.prob_a.zip(self.prob_b).map(|(a, b)| Probability::Sigmoids { a, b }),
        };
        let rho = given(self.rho, "rho")?;
        Ok((Header { kind, kernel, labels, class_sizes, rho, probability }, total as usize))
    }
}

fn given<T>(field: Option<T>, name: &str) -> Result<T, String> {
    field.ok_or_else(|| format!("the header lacks {name}"))
}

/// It grows as it is read, since `count` comes from the file.
fn list<'a, T>(
    tokens: &mut Tokens<'a>,
    name: &str,
    count: usize,
    item: fn(&mut Tokens<'a>, &str) -> Result<T, Malformed>,
) -> Result<Vec<T>, Malformed> {
    let what = format!("each of the {count} values of {name}");
    (0..count).map(|_| item(tokens, &what)).collect()
}
