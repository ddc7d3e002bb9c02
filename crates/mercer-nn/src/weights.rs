//! Weights in safetensors files, under PyTorch's names and in its layouts.

use std::fs;
use std::path::Path;

use bytemuck::{cast_slice, pod_read_unaligned};
use half::{bf16, f16};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::module::misshapen;
use crate::parameter::Role;
use crate::{Error, Float, Module, Parameter, Tensor};

/// Writes every parameter, whole or not at all.
pub fn save<T: Float>(module: &dyn Module<T>, path: impl AsRef<Path>) -> Result<(), Error> {
    let path = path.as_ref();
    let mut tensors = Vec::new();
    for (name, parameter) in module.parameters() {
        let tensor = parameter
            .to_pytorch
            .map_or(Ok(parameter.value()), |axes| parameter.value().permute(axes))?;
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
pub fn load<T: Float>(module: &dyn Module<T>, path: impl AsRef<Path>) -> Result<(), Error> {
    let (found, faults) = read(module, path.as_ref())?;
    if !faults.is_empty() {
        return Err(Error::in_file(path.as_ref(), Error::Misfit(faults)));
    }
    found.iter().try_for_each(|(parameter, tensor)| parameter.set(tensor))
}

/// Reads the parameters that fit, as for transfer learning, and returns what was wrong with the rest.
pub fn load_matching<T: Float>(
    module: &dyn Module<T>,
    path: impl AsRef<Path>,
) -> Result<Vec<String>, Error> {
    let (found, faults) = read(module, path.as_ref())?;
    found.iter().try_for_each(|(parameter, tensor)| parameter.set(tensor))?;
    Ok(faults)
}

type Found<'a, T> = Vec<(&'a Parameter<T>, Tensor<T>)>;

fn read<'a, T: Float>(
    module: &'a dyn Module<T>,
    path: &Path,
) -> Result<(Found<'a, T>, Vec<String>), Error> {
    let bytes = fs::read(path).map_err(|error| Error::in_file(path, error))?;
    let file = SafeTensors::deserialize(&bytes).map_err(|error| {
        Error::in_file(path, format!("it is not a whole safetensors file ({error})"))
    })?;
    let (parameters, mut found, mut faults) = (module.parameters(), Vec::new(), Vec::new());
    for (name, parameter) in &parameters {
        match file.tensor(name).map(|view| convert(name, &view, parameter)) {
            Ok(Ok(tensor)) => found.push((*parameter, tensor)),
            Ok(Err(fault)) => faults.push(fault),
            Err(_) if parameter.role == Role::Count => {}
            Err(_) => faults.push(format!("{name} is missing")),
        }
    }
    let mut unknown = file.names();
    unknown.retain(|name| parameters.iter().all(|(own, _)| own != name));
    unknown.sort_unstable();
    faults.extend(unknown.iter().map(|name| format!("{name:?} is not in the network")));
    Ok((found, faults))
}

fn convert<T: Float>(
    name: &str,
    view: &TensorView<'_>,
    parameter: &Parameter<T>,
) -> Result<Tensor<T>, String> {
    let own = parameter.value();
    let axes = parameter.to_pytorch.map_or_else(|| (0..own.shape().len()).collect(), Vec::from);
    let wanted: Vec<_> = axes.iter().filter_map(|&axis| own.shape().get(axis).copied()).collect();
    misshapen(name, view.shape(), &wanted).map_or(Ok(()), Err)?;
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
    back.sort_by_key(|&axis| axes[axis]);
    Tensor::new(&wanted, &values)
        .and_then(|tensor| tensor.permute(&back))
        .map_err(|error| format!("{name}: {error}"))
}
