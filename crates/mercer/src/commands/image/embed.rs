use std::path::PathBuf;

use serde::Serialize;

use super::{listing, load_model, load_pretrained, read_images};
use crate::args::image::EmbedArgs;
use crate::console::Console;
use crate::destination::{Destination, row_formats};
use crate::error::Error;
use crate::file_format::FileFormat;
use crate::watcher::counter;

#[derive(Serialize)]
struct Embedded<'a> {
    #[serde(rename = "pictures")]
    images: Vec<std::borrow::Cow<'a, str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    features: Vec<&'a [f32]>,
}

pub(super) fn run(args: &EmbedArgs, console: &Console) -> Result<(), Error> {
    let images = read_images(&args.images, console)?;
    let inputs = args.images.iter().chain(&args.model).chain(&args.network.weights);
    let inputs: Vec<_> = inputs.map(PathBuf::as_path).collect();
    let formats = [row_formats(console), &[FileFormat::Npy]].concat();
    let mut destination = listing::destination(args.output.as_deref(), &images, &inputs, &formats)?;

    let embed: Box<dyn Fn(&_) -> _> = match &args.model {
        Some(path) => {
            let model = load_model(path, console)?;
            Box::new(move |images| model.embed(images))
        }
        None => {
            let pretrained = load_pretrained(&args.network, console)?;
            Box::new(move |images| pretrained.embed(images))
        }
    };
    let progress = console.progress("embedding");
    let images = images.observer(counter("images", &progress));
    let mut features = embed(&images)?;
    drop(progress);

    let width = features.len() / images.len();
    if destination.format == FileFormat::Npy {
        destination.write(|sink| mercer_io::write_npy(sink, &features, width))?;
        (destination, features) = (Destination::STDOUT, Vec::new());
    }
    if console.json {
        let (images, features) = (images.names().collect(), features.chunks(width).collect());
        return destination.write_json(&Embedded { images, features });
    }
    destination.write_rows(listing::rows(&images, &[""; 0], &features))
}
