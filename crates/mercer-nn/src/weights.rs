//! Weights in safetensors files, under PyTorch's names and in its layouts.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bytemuck::{cast_slice, pod_read_unaligned};
use half::{bf16, f16};
use mercer_linalg::sort;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::module::wrong_shape;
use crate::parameter::Role;
use crate::{Error, Float, Module, Parameter, Tensor};

/// Writes every parameter, whole or not at all.
#[doc(alias = "state_dict")]
pub fn save<T: Float>(module: &dyn Module<T>, path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    let mut tensors = Vec::new();
    for (name, parameter) in module.parameters() {
        let value = parameter.value();
        let tensor = parameter.to_pytorch.map_or(Ok(value.clone()), |axes| value.permute(axes))?;
        let (kind, bytes) = match (parameter.role, size_of::<T>()) {
            (Role::Count, _) => (Dtype::I64, (tensor.item()?.into() as i64).to_le_bytes().into()),
            (_, 4) => (Dtype::F32, cast_slice(tensor.values()).to_vec()),
            _ => (Dtype::F64, cast_slice(tensor.values()).to_vec()),
        };
        tensors.push((name, kind, tensor.shape().to_vec(), bytes));
    }
    let views = tensors.iter().map(|(name, kind, shape, bytes)| {
        Ok((name, TensorView::new(*kind, shape.clone(), bytes)?))
    });
    let bytes =
        views.collect::<Result<Vec<_>, _>>().and_then(|views| safetensors::serialize(views, None));
    let bytes = bytes.map_err(|error| Error::in_file(path, error))?;
    mercer_store::write_atomically(path, |sink| sink.write_all(&bytes))
        .map_err(|error| Error::in_file(path, error))
}

/// Reads every parameter. If any tensor is missing, misshapen, not finite or left over, it names
/// them all and changes nothing.
#[doc(alias = "load_state_dict")]
pub fn load<T: Float>(module: &dyn Module<T>, path: impl AsRef<Path>) -> Result<(), Error> {
    File::open(path)?.load(module, |name| Some(name.into()))
}

/// Reads the parameters that fit, as for transfer learning, and returns what was wrong with the rest.
pub fn load_matching<T: Float>(
    module: &dyn Module<T>,
    path: impl AsRef<Path>,
) -> Result<Vec<String>, Error> {
    let (found, problems) = File::open(path)?.read(module, |name| Some(name.into()))?;
    found.iter().try_for_each(|(parameter, tensor)| parameter.set(tensor))?;
    Ok(problems)
}

type Found<'a, T> = Vec<(&'a Parameter<T>, Tensor<T>)>;

/// A safetensors file in memory, for weights that are not under the network's own names.
pub struct File {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl File {
    /// Reads the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let bytes = fs::read(path).map_err(|error| Error::in_file(path, error))?;
        Ok(Self { path: path.into(), bytes })
    }

    /// The shape of each tensor, by name.
    pub fn shapes(&self) -> Result<BTreeMap<String, Vec<usize>>, Error> {
        Ok(self.tensors()?.into_iter().map(|(name, view)| (name, view.shape().into())).collect())
    }

    /// As [`load`]. `rename` gives the network's name for each of the file's, or none to pass over it.
    pub fn load<T: Float>(
        &self,
        module: &dyn Module<T>,
        rename: impl Fn(&str) -> Option<String>,
    ) -> Result<(), Error> {
        let (found, problems) = self.read(module, rename)?;
        if !problems.is_empty() {
            return Err(Error::in_file(&self.path, Error::Mismatch(problems)));
        }
        found.iter().try_for_each(|(parameter, tensor)| parameter.set(tensor))
    }

    fn tensors(&self) -> Result<Vec<(String, TensorView<'_>)>, Error> {
        SafeTensors::deserialize(&self.bytes).map(|file| file.tensors()).map_err(|error| {
            Error::in_file(&self.path, format!("it is not a whole safetensors file ({error})"))
        })
    }

    fn read<'a, T: Float>(
        &self,
        module: &'a dyn Module<T>,
        rename: impl Fn(&str) -> Option<String>,
    ) -> Result<(Found<'a, T>, Vec<String>), Error> {
        let renamed = |(name, view): (String, _)| Some((rename(&name)?, view));
        let mut unused: BTreeMap<_, _> = self.tensors()?.into_iter().filter_map(renamed).collect();
        let (mut found, mut problems) = (Vec::new(), Vec::new());
        for (name, parameter) in module.parameters() {
            match unused.remove(&name).map(|view| convert(&name, &view, parameter)) {
                Some(Ok(tensor)) => found.push((parameter, tensor)),
                Some(Err(problem)) => problems.push(problem),
                None if parameter.role == Role::Count => {}
                None => problems.push(format!("{name} is missing")),
            }
        }
        problems.extend(unused.keys().map(|name| format!("{name:?} is not in the network")));
        Ok((found, problems))
    }
}

fn convert<T: Float>(
    name: &str,
    view: &TensorView<'_>,
    parameter: &Parameter<T>,
) -> Result<Tensor<T>, String> {
    let own = parameter.value();
    let axes = parameter.to_pytorch.map_or_else(|| (0..own.shape().len()).collect(), Vec::from);
    let wanted: Vec<_> = axes.iter().filter_map(|&axis| own.shape().get(axis).copied()).collect();
    // A dense layer may have been saved as a convolution over its whole input.
    let found = match *view.shape() {
        [outputs, channels, rows, columns] if wanted.len() == 2 => {
            &[outputs, channels.saturating_mul(rows).saturating_mul(columns)]
        }
        _ => view.shape(),
    };
    wrong_shape(name, found, &wanted).map_or(Ok(()), Err)?;
    let number: fn(&[u8]) -> f64 = match view.dtype() {
        Dtype::F64 => pod_read_unaligned,
        Dtype::F32 => |bytes| pod_read_unaligned::<f32>(bytes).into(),
        Dtype::F16 => |bytes| f16::from_bits(pod_read_unaligned(bytes)).into(),
        Dtype::BF16 => |bytes| bf16::from_bits(pod_read_unaligned(bytes)).into(),
        Dtype::I64 => |bytes| pod_read_unaligned::<i64>(bytes) as f64,
        other => return Err(format!("{name} holds {other}, not floating-point numbers")),
    };
    let values: Vec<_> =
        view.data().chunks(view.dtype().bitsize() / 8).map(number).map(T::from_f64).collect();
    if !values.iter().all(|&value| value.into().is_finite()) {
        return Err(format!("{name} holds NaN or infinity"));
    }
    let mut back: Vec<_> = (0..axes.len()).collect();
    sort::by_key(&mut back, |&axis| axes[axis]);
    Tensor::new(&wanted, &values)
        .and_then(|tensor| tensor.permute(&back))
        .map_err(|error| format!("{name}: {error}"))
}
