//! The flags of `svm-train`, with LIBSVM's defaults and ranges.

use mercer_kernel::{Kernel, Row, StandardKernel};
use mercer_svm::Limits;

use crate::Error;
use crate::programs::flags::{Flag, refuse_any};
use crate::svm::Kind;
use crate::svm::kernel::{self, Predicting, serial};

pub(super) const HELP: &str = "\
Usage: svm-train [options] training_set_file [model_file]
Trains a LIBSVM model. This is Mercer's version of the program.
  -s TYPE    0 C-SVC, 1 nu-SVC, 2 one-class, 3 epsilon-SVR, 4 nu-SVR (0)
  -t KERNEL  0 linear       x.z
             1 polynomial   (gamma x.z + coef0)^degree
             2 RBF          exp(-gamma |x - z|^2), the default
             3 sigmoid      tanh(gamma x.z + coef0)
             4 precomputed  each line is: label 0:serial 1:K(x,x1) 2:K(x,x2) ...
  -d DEGREE  (3)
  -g GAMMA   (1 / the largest index)
  -r COEF0   (0)
  -c COST    for types 0, 3 and 4 (1)
  -n NU      for types 1, 2 and 4 (0.5)
  -p EPSILON the error that costs nothing, for type 3 (0.1)
  -wLABEL W  multiply the cost in one class by W, for type 0 (1)
  -b 0|1     also fit probabilities (0)
  -e TOL     stop at this violation of the optimality conditions (0.001)
  -m MB      the most memory for caches (a quarter of the machine's, up to 4096)
  -h 0|1     shrinking, which changes only the speed (1)
  -v FOLDS   print a cross-validated score, and write no model
  -q         print only warnings and that score
";

pub(super) struct Options {
    pub(super) folds: Option<usize>,
    pub(super) is_quiet: bool,
    kernel: usize,
    degree: i32,
    gamma: f64,
    coef0: f64,
    /// All but the kernel, whose γ may depend on the data.
    settings: Settings,
}

/// What one fit needs.
#[derive(Clone)]
pub(super) struct Settings {
    pub(super) kind: Kind,
    pub(super) kernel: Training,
    pub(super) c: f64,
    pub(super) nu: f64,
    pub(super) epsilon: f64,
    pub(super) class_weights: Vec<(i32, f64)>,
    pub(super) probability: bool,
    pub(super) tolerance: f64,
    pub(super) shrinking: bool,
    pub(super) limits: Limits,
}

/// The kernel between two training rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Training(pub(super) StandardKernel);

impl Kernel for Training {
    fn value(&self, x: Row<'_>, z: Row<'_>) -> f64 {
        match self.0 {
            // The objective sees only the symmetric part, and the solver needs no other.
            StandardKernel::Precomputed => (x.get(serial(z)) + z.get(serial(x))) / 2.0,
            kernel => kernel.value(x, z),
        }
    }

    fn is_positive_semidefinite(&self) -> bool {
        self.0.is_positive_semidefinite()
    }

    fn standard(&self) -> Option<StandardKernel> {
        Predicting(self.0).standard()
    }
}

/// Gives one of `mercer-svm`'s builders the settings that they all take.
macro_rules! configured {
    ($builder:ident, $settings:expr) => {
        $builder::new($settings.kernel)
            .tolerance($settings.tolerance)
            .shrinking($settings.shrinking)
            .limits($settings.limits)
    };
}
pub(super) use configured;

impl Options {
    pub(super) fn of(flags: &[Flag]) -> Result<Self, Error> {
        let settings = Settings {
            kind: Kind::CSvc,
            kernel: Training(StandardKernel::Linear),
            c: 1.0,
            nu: 0.5,
            epsilon: 0.1,
            class_weights: Vec::new(),
            probability: false,
            tolerance: 0.001,
            shrinking: true,
            limits: Limits::default(),
        };
        let (folds, is_quiet) = (None, false);
        let mut options =
            Self { folds, is_quiet, kernel: 2, degree: 3, gamma: 0.0, coef0: 0.0, settings };
        flags.iter().try_for_each(|flag| options.set(flag))?;
        options.check().map(|()| options)
    }

    fn set(&mut self, flag: &Flag) -> Result<(), Error> {
        let settings = &mut self.settings;
        match flag.letter {
            's' => settings.kind = Kind::ALL[flag.within(0..=4, "from 0 to 4")?],
            't' => self.kernel = flag.within(0..=4, "from 0 to 4")?,
            'd' => self.degree = flag.integer()?,
            'g' => self.gamma = flag.number()?,
            'r' => self.coef0 = flag.number()?,
            'c' => settings.c = flag.number()?,
            'n' => settings.nu = flag.number()?,
            'p' => settings.epsilon = flag.number()?,
            'w' => settings.class_weights.push((flag.label()?, flag.number()?)),
            'b' => settings.probability = flag.within(0..=1, "0 or 1")? == 1,
            'e' => settings.tolerance = flag.number()?,
            'h' => settings.shrinking = flag.within(0..=1, "0 or 1")? == 1,
            'm' if flag.number()? <= 0.0 => return Err(flag.wants("above 0")),
            'm' => settings.limits.memory = (flag.number()? * f64::from(1 << 20)) as usize,
            'v' => self.folds = Some(flag.within(2..=i32::MAX, "at least 2")?),
            'q' => self.is_quiet = true,
            _ => return Err(flag.unknown()),
        }
        Ok(())
    }

    /// As in LIBSVM, a setting that the formulation or kernel does not use may be anything.
    fn check(&self) -> Result<(), Error> {
        let Settings { kind, c, nu, epsilon, tolerance, ref class_weights, .. } = self.settings;
        let is_size = |value: f64| (0.0..f64::INFINITY).contains(&value);
        let uses_nu = matches!(kind, Kind::NuSvc | Kind::OneClass | Kind::NuSvr);
        let has_bad_weight = class_weights.iter().any(|&(_, weight)| !is_size(weight));
        let uses_gamma = matches!(self.kernel, 1..=3);
        refuse_any(&[
            (self.kernel == 1 && self.degree < 0, "-d must be at least 0"),
            (uses_gamma && !is_size(self.gamma), "-g must be finite, and at least 0"),
            (matches!(self.kernel, 1 | 3) && !self.coef0.is_finite(), "-r must be finite"),
            (!matches!(kind, Kind::NuSvc | Kind::OneClass) && c <= 0.0, "-c must be above 0"),
            (uses_nu && (nu <= 0.0 || nu > 1.0), "-n must be above 0, and at most 1"),
            (kind == Kind::EpsilonSvr && epsilon < 0.0, "-p must be at least 0"),
            (kind == Kind::CSvc && has_bad_weight, "-w must be finite, and at least 0"),
            (tolerance <= 0.0, "-e must be above 0"),
        ])
    }

    pub(super) fn settings(&self, largest_index: usize) -> Settings {
        let is_default = self.gamma == 0.0 && largest_index > 0;
        let gamma = if is_default { 1.0 / largest_index as f64 } else { self.gamma };
        let kernel = kernel::numbered(self.kernel, self.degree as u32, gamma, self.coef0);
        Settings { kernel: Training(kernel), ..self.settings.clone() }
    }
}
