use std::path::PathBuf;

use serde::Serialize;

use super::{listing, load_model, load_pretrained, read_pictures};
use crate::args::image::EmbedArgs;
use crate::console::Console;
use crate::destination::{Destination, row_formats};
use crate::error::Error;
use crate::file_format::FileFormat;
use crate::watcher::counter;

#[derive(Serialize)]
struct Embedded<'a> {
    pictures: Vec<std::borrow::Cow<'a, str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    features: Vec<&'a [f32]>,
}

pub(super) fn run(args: &EmbedArgs, console: &Console) -> Result<(), Error> {
    let pictures = read_pictures(&args.pictures, console)?;
    let inputs = args.pictures.iter().chain(&args.model).chain(&args.network.weights);
    let inputs: Vec<_> = inputs.map(PathBuf::as_path).collect();
    let formats = [row_formats(console), &[FileFormat::Npy]].concat();
    let mut destination =
        listing::destination(args.output.as_deref(), &pictures, &inputs, &formats)?;

    let embed: Box<dyn Fn(&_) -> _> = match &args.model {
        Some(path) => {
            let model = load_model(path, console)?;
            Box::new(move |pictures| model.embed(pictures))
        }
        None => {
            let pretrained = load_pretrained(&args.network, console)?;
            Box::new(move |pictures| pretrained.embed(pictures))
        }
    };
    let progress = console.progress("embedding");
    let pictures = pictures.observer(counter("pictures", &progress));
    let mut features = embed(&pictures)?;
    drop(progress);

    let width = features.len() / pictures.len();
    if destination.format == FileFormat::Npy {
        destination.write(|sink| mercer_io::write_npy(sink, &features, width))?;
        (destination, features) = (Destination::STDOUT, Vec::new());
    }
    if console.json {
        let (pictures, features) = (pictures.names().collect(), features.chunks(width).collect());
        return destination.write_json(&Embedded { pictures, features });
    }
    destination.write_rows(listing::rows(&pictures, &[""; 0], &features))
}
