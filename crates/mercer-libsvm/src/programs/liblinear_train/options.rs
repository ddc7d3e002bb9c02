//! The flags of `liblinear-train`.

use mercer_linear::Intercept;

use crate::Error;
use crate::liblinear::{Solver, Task};
use crate::programs::flags::{Flag, refuse_any};

pub(super) const HELP: &str = "\
Usage: liblinear-train [options] training_set_file [model_file]
Trains a linear model and writes LIBLINEAR's model file. This is Mercer's version of the program.
  -s N       the problem (1):
               0, 7    logistic regression           6   the same with an L1 penalty
               1, 2    SVM with the squared hinge    5   the same with an L1 penalty
               3       SVM with the hinge            4   Crammer and Singer's, for many classes
               11, 12  regression, squared errors    13  regression, absolute errors
               21      one class
  -c C       the cost of the losses (1)
  -p P       the largest error that costs a regression nothing (0.1)
  -n NU      the share of outliers for one class (0.5)
  -e E       the tolerance (0.1 for -s 1, 3, 4, 7, 12 and 13; 0.0001 for -s 11; otherwise 0.01)
  -B B       if at least 0, add a feature with this constant value (-1)
  -R         do not penalise its weight; needs -B 1 and -s 0, 2, 5, 6 or 11
  -wLABEL W  multiply C for one class (1)
  -v N       cross-validate on N folds, and write no model
  -C         search for the best C with -s 0 or 2, or the best C and P with -s 11
  -q         do not print how training went
";

/// The flags that take no value.
pub(super) const SWITCHES: &str = "qCR";

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub(super) solver: Solver,
    pub(super) has_solver: bool,
    pub(super) c: Option<f64>,
    pub(super) p: Option<f64>,
    pub(super) nu: f64,
    pub(super) epsilon: Option<f64>,
    pub(super) bias: f64,
    pub(super) is_bias_free: bool,
    pub(super) class_weights: Vec<(i32, f64)>,
    pub(super) folds: Option<usize>,
    pub(super) searches: bool,
    pub(super) is_quiet: bool,
}

impl Options {
    pub(super) fn of(flags: &[Flag]) -> Result<Self, Error> {
        let has = |letter| flags.iter().any(|flag| flag.letter == letter);
        let mut options = Self {
            solver: Solver::ALL[if has('C') { 2 } else { 1 }],
            has_solver: has('s'),
            c: None,
            p: None,
            nu: 0.5,
            epsilon: None,
            bias: -1.0,
            is_bias_free: has('R'),
            class_weights: Vec::new(),
            folds: None,
            searches: has('C'),
            is_quiet: has('q'),
        };
        for flag in flags {
            let within = |holds: fn(f64) -> bool, wanted: &str| match flag.number()? {
                number if number.is_finite() && holds(number) => Ok(number),
                _ => Err(flag.wants(wanted)),
            };
            let positive = || within(|number| number > 0.0, "a finite number above 0");
            let unsigned = || within(|number| number >= 0.0, "a finite number of at least 0");
            match flag.letter {
                's' => {
                    let solver = Solver::numbered(flag.integer()?);
                    options.solver = solver.ok_or_else(|| flag.wants("0 to 7, 11 to 13, or 21"))?;
                }
                'c' => options.c = Some(positive()?),
                'p' => options.p = Some(flag.number()?),
                'n' => options.nu = flag.number()?,
                'e' => options.epsilon = Some(positive()?),
                'B' => options.bias = within(|_| true, "a finite number")?,
                'w' => options.class_weights.push((flag.label()?, unsigned()?)),
                'v' => options.folds = Some(flag.within(2..=i32::MAX, "at least 2")?),
                letter if SWITCHES.contains(letter) => {}
                _ => return Err(flag.unknown()),
            }
        }
        let Self { solver, bias, is_bias_free, searches, .. } = options;
        let is_one_class = solver.task == Task::OneClass;
        refuse_any(&[
            (searches && !matches!(solver.number, 0 | 2 | 11), "-C needs -s 0, 2 or 11"),
            (is_bias_free && bias != 1.0, "-R needs -B 1"),
            (is_bias_free && solver.is_dual(), "-R needs -s 0, 2, 5, 6 or 11"),
            (bias >= 0.0 && is_one_class, "-s 21 finds its own offset, and takes no -B"),
        ])?;
        Ok(options)
    }

    pub(super) fn is_regression(&self) -> bool {
        matches!(self.solver.task, Task::Regress(_))
    }

    pub(super) fn intercept(&self) -> Intercept {
        match self.bias {
            _ if self.is_bias_free => Intercept::Free,
            bias if bias > 0.0 => Intercept::Penalised(bias),
            _ => Intercept::None,
        }
    }

    /// What all of the `-w` flags make of one class's C.
    pub(super) fn class_weight(&self, label: i32) -> f64 {
        self.class_weights.iter().filter(|each| each.0 == label).map(|each| each.1).product()
    }
}
