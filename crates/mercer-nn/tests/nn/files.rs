//! Safetensors.

use std::fs;

use mercer_nn::*;

use crate::toy::network;

#[test]
fn saved_weights_load_to_the_same_bits() -> Result<(), Error> {
    let (file, saved, loaded) = (tempfile::NamedTempFile::new().unwrap(), network(0)?, network(1)?);
    saved.forward(&crate::toy::x(), &mut Pass::training(0))?;
    weights::save(&saved, &file)?;
    weights::load(&loaded, &file)?;
    assert_eq!(loaded.snapshot(), saved.snapshot());
    Ok(())
}

#[test]
fn a_file_has_pytorch_s_layout_and_may_be_in_half_precision() -> Result<(), Error> {
    let header = r#"{"weight":{"dtype":"F16","shape":[2,2],"data_offsets":[0,8]},"bias":{"dtype":"BF16","shape":[2],"data_offsets":[8,12]}}"#;
    // The rows (1, 2) and (3, 4), and the biases ½ and −1.
    let numbers = [0x3c00_u16, 0x4000, 0x4200, 0x4400, 0x3f00, 0xbf80].map(u16::to_le_bytes);
    let (file, layer) =
        (tempfile::NamedTempFile::new().unwrap(), Dense::new(2, 2, &mut Init::he(0))?);
    let bytes =
        [&(header.len() as u64).to_le_bytes(), header.as_bytes(), numbers.as_flattened()].concat();
    fs::write(&file, &bytes).unwrap();
    weights::load(&layer, &file)?;
    assert_eq!(layer.predict(&Tensor::new(&[2], &[1.0, 10.0])?)?.values(), [21.5, 42.0]);
    for length in 0..bytes.len() {
        fs::write(&file, &bytes[..length]).unwrap();
        let error = weights::load(&layer, &file).unwrap_err().to_string();
        assert!(error.contains("not a whole safetensors file"), "{error}");
    }
    Ok(())
}

#[test]
fn every_tensor_that_does_not_fit_is_named_and_nothing_changes() -> Result<(), Error> {
    let (file, init) = (tempfile::NamedTempFile::new().unwrap(), &mut Init::he(0));
    let saved: Sequential = Sequential::new()
        .then(Dense::new(2, 3, init)?)
        .then(Dense::new(3, 4, init)?.without_bias())
        .then(Dense::new(1, 1, init)?);
    let other: Sequential =
        Sequential::new().then(Dense::new(2, 3, init)?).then(Dense::new(3, 5, init)?);
    let before = other.snapshot();
    weights::save(&saved, &file)?;
    let error = weights::load(&other, &file).unwrap_err().to_string();
    let problems = r#"1.weight has the shape [4, 3], not [5, 3]; 1.bias is missing; "2.bias" is not in the network"#;
    assert!(error.contains(problems) && other.snapshot() == before, "{error}");
    assert_eq!(weights::load_matching(&other, &file)?.len(), 4);
    assert_eq!(other.snapshot()[0], saved.snapshot()[0]);
    Ok(())
}

#[test]
fn a_rebuilt_network_takes_no_more_memory_than_its_weights_and_none_that_are_not_finite() {
    let mut saved = Dense::new(2, 3, &mut Init::he(5)).unwrap().snapshot();
    assert_eq!(rebuild(&saved, |init| Dense::new(2, 3, init)).unwrap().snapshot(), saved);
    let error = rebuild(&saved, |init| Dense::new(60_000, 60_000, init)).unwrap_err();
    assert!(error.to_string().ends_with("there are too few"), "{error}");
    saved[1].values_mut()[0] = f32::NAN;
    let error = rebuild(&saved, |init| Dense::new(2, 3, init)).unwrap_err();
    assert!(error.to_string().ends_with("NaN or infinite"), "{error}");
}
