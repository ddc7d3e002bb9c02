//! A network as a tree of named parts.

use crate::error::require;
use crate::parameter::Role;
use crate::{Error, Float, Init, Parameter, Tensor};

/// The parts of a module, each with its name.
pub type Parts<'a, T> = Vec<(String, &'a dyn Module<T>)>;

/// The [`Parts`] that are these fields of `Self`, under their own names: `parts![self: conv1, bn1]`.
/// Plain data may be left out, but not a field that holds parameters, which would never be trained.
/// That is an error, unless they lie behind a `Box` or an `Arc`, where it cannot be told:
///
/// ```compile_fail,E0277
/// # use mercer_nn::*;
/// struct Two { first: Dense, rest: Vec<Sequential> }
///
/// impl Module for Two {
///     fn parts(&self) -> Parts<'_, f32> { parts![self: first] }
/// }
/// ```
///
/// ```compile_fail,E0277
/// # use mercer_nn::*;
/// # struct Two { first: Dense, rest: Vec<Sequential> }
/// # impl Module for Two {
/// fn parts(&self) -> Parts<'_, f32> { parts![self: rest] }
/// # }
/// ```
#[macro_export]
macro_rules! parts {
    ($owner:ident: $($field:ident),*) => {{
        // It never runs. The inner closure captures just the fields that are not named.
        #[allow(unused_variables, clippy::needless_update, clippy::unnecessary_literal_unwrap)]
        let _ = |rest: Self| $crate::NoParameters::check(|| Self { $($field: None.unwrap(),)* ..rest });
        vec![$((String::from(stringify!($field)), &$owner.$field as &dyn $crate::Module<_>)),*]
    }};
}

/// `Unpin` stands for it: an auto trait sees through nesting, and boxed closures have this one.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`parts!` leaves out a field that may hold parameters",
    note = "name that field too; if it has none, build the `Vec` of parts by hand"
)]
pub trait NoParameters: Sized {
    fn check(self) {}
}

#[diagnostic::do_not_recommend]
impl<T: Unpin> NoParameters for T {}

/// Anything that has parameters.
pub trait Module<T: Float = f32>: Send + Sync {
    /// What it is made of. A part that is used twice is listed once.
    fn parts(&self) -> Parts<'_, T>;

    /// Every parameter, under the names on the way to it joined by dots, as PyTorch has them.
    fn parameters(&self) -> Vec<(String, &Parameter<T>)> {
        parameters_of(self.parts())
    }

    /// How many numbers it learns, frozen ones too.
    fn weight_count(&self) -> usize {
        weight_count(&self.parameters())
    }

    /// Stops or resumes training of the part with this dotted name, or of all for "". A frozen
    /// batch normalisation also keeps its statistics, and uses them.
    fn freeze(&self, name: &str, is_frozen: bool) -> Result<(), Error> {
        freeze(&self.parameters(), name, is_frozen)
    }

    /// Every parameter's tensor. They are shared, so this copies nothing until one changes.
    fn snapshot(&self) -> Vec<Tensor<T>> {
        snapshot(&self.parameters())
    }

    /// Goes back to a snapshot, or changes nothing if that does not fit.
    fn restore(&self, snapshot: &[Tensor<T>]) -> Result<(), Error> {
        restore(&self.parameters(), snapshot)
    }
}

// The bodies of `Module`'s methods, which would otherwise be compiled again for every module.

type Named<'a, T> = (String, &'a Parameter<T>);

#[inline(never)]
pub(crate) fn parameters_of<T: Float>(parts: Parts<'_, T>) -> Vec<Named<'_, T>> {
    let mut all = Vec::new();
    for (outer, part) in parts {
        all.extend(part.parameters().into_iter().map(|(inner, parameter)| {
            let dot = if outer.is_empty() || inner.is_empty() { "" } else { "." };
            ([&outer, dot, &inner].concat(), parameter)
        }));
    }
    all
}

#[inline(never)]
pub(crate) fn weight_count<T: Float>(all: &[Named<'_, T>]) -> usize {
    let weights = all.iter().filter(|(_, it)| it.role == Role::Weight);
    weights.map(|(_, parameter)| parameter.value().values().len()).sum()
}

#[inline(never)]
pub(crate) fn freeze<T: Float>(all: &[Named<'_, T>], name: &str, to: bool) -> Result<(), Error> {
    let is_inside = |rest: &str| name.is_empty() || rest.is_empty() || rest.starts_with('.');
    let mut found = all.iter().filter(|(own, _)| own.strip_prefix(name).is_some_and(is_inside));
    found.clone().for_each(|(_, parameter)| parameter.freeze(to));
    require(found.next().is_some(), "it has no parameters to freeze").map_err(|it| it.within(name))
}

#[inline(never)]
pub(crate) fn snapshot<T: Float>(all: &[Named<'_, T>]) -> Vec<Tensor<T>> {
    all.iter().map(|(_, parameter)| parameter.value()).collect()
}

#[inline(never)]
pub(crate) fn restore<T: Float>(all: &[Named<'_, T>], snapshot: &[Tensor<T>]) -> Result<(), Error> {
    let pairs = || all.iter().zip(snapshot);
    let mut problems: Vec<_> = pairs()
        .filter_map(|((name, own), new)| wrong_shape(name, new.shape(), own.value().shape()))
        .collect();
    if snapshot.len() != all.len() {
        problems.insert(0, format!("there are {} tensors, not {}", snapshot.len(), all.len()));
    }
    if !problems.is_empty() {
        return Err(Error::Mismatch(problems));
    }
    pairs().try_for_each(|((_, parameter), new)| parameter.set(new))
}

/// The network that `build` makes, with the weights of a `snapshot` that came from a file. Whatever
/// sizes that file gave to `build`, it gets no more memory than the snapshot has.
pub fn rebuild<M: Module, E: From<Error>>(
    snapshot: &[Tensor],
    build: impl FnOnce(&mut Init) -> Result<M, E>,
) -> Result<M, E> {
    if !snapshot.iter().flat_map(Tensor::values).all(|value| value.is_finite()) {
        return Err(Error::Mismatch(vec!["one is NaN or infinite".into()]).into());
    }
    let count = snapshot.iter().map(|tensor| tensor.values().len()).sum();
    let network = build(&mut Init::placeholders(count))?;
    network.restore(snapshot)?;
    Ok(network)
}

pub(crate) fn wrong_shape(name: &str, found: &[usize], wanted: &[usize]) -> Option<String> {
    (found != wanted).then(|| format!("{name} has the shape {found:?}, not {wanted:?}"))
}

impl<T: Float, M: Module<T> + ?Sized> Module<T> for Box<M> {
    fn parts(&self) -> Parts<'_, T> {
        M::parts(self)
    }

    fn parameters(&self) -> Vec<(String, &Parameter<T>)> {
        M::parameters(self)
    }
}

impl<T: Float, M: Module<T>> Module<T> for Option<M> {
    fn parts(&self) -> Parts<'_, T> {
        self.iter().map(|part| (String::new(), part as _)).collect()
    }
}

impl<T: Float, M: Module<T>> Module<T> for Vec<M> {
    fn parts(&self) -> Parts<'_, T> {
        self.iter().enumerate().map(|(number, part)| (number.to_string(), part as _)).collect()
    }
}

impl<T: Float> Module<T> for Parameter<T> {
    fn parts(&self) -> Parts<'_, T> {
        Vec::new()
    }

    fn parameters(&self) -> Vec<(String, &Self)> {
        vec![(String::new(), self)]
    }
}
