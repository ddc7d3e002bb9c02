use mercer_vision::{Pretrained, class_names};
use serde_json::json;

use super::{load_pretrained, read_images};
use crate::args::image::ClassifyArgs;
use crate::console::{Console, print, print_json};
use crate::error::Error;
use crate::hub;
use crate::watcher::counter;

pub(super) fn run(args: &ClassifyArgs, console: &Console) -> Result<(), Error> {
    let images = read_images(&args.images, console)?;
    let pretrained = load_pretrained(&args.network, console)?;
    let names = names(args, &pretrained, console)?;

    let progress = console.progress("classifying");
    let images = images.observer(counter("images", &progress));
    let probabilities = pretrained.probabilities(&images)?;
    drop(progress);

    let ranked = images.names().zip(probabilities.chunks(names.len())).map(|(image, row)| {
        let mut classes: Vec<_> = row.iter().copied().enumerate().collect();
        classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        classes.truncate(args.top);
        (image, classes)
    });
    if console.json {
        let describe = |(index, probability): (usize, f32)| json!({ "index": index, "class": names[index], "probability": probability });
        let all = ranked.map(|(image, top)| {
            json!({ "picture": image, "top": top.into_iter().map(describe).collect::<Vec<_>>() })
        });
        return print_json(&json!({ "pictures": all.collect::<Vec<_>>() }));
    }
    print(|sink| {
        for (image, top) in ranked {
            writeln!(sink, "{image}")?;
            for (index, probability) in top {
                writeln!(sink, "{:7.1}%  {}", 100.0 * probability, names[index])?;
            }
        }
        Ok(())
    })
}

fn names(
    args: &ClassifyArgs,
    pretrained: &Pretrained,
    console: &Console,
) -> Result<Vec<String>, Error> {
    let count = pretrained.class_count()?;
    let found = match (&args.names, &pretrained.class_names) {
        (Some(path), _) => return Ok(class_names::read(path, count)?),
        (None, Some(names)) => return Ok(names.clone()),
        (None, None) if count == class_names::IMAGENET_COUNT => {
            hub::fetch("ImageNet's names", console, class_names::imagenet)
        }
        (None, None) => Err(Error::Usage(format!(
            "the network has {count} classes, so they are not ImageNet's"
        ))),
    };
    found.or_else(|error| {
        if matches!(error, Error::Interrupted) {
            return Err(error);
        }
        console.warn(format_args!("{error}; the classes go by number unless --names is given"));
        Ok((0..count).map(|index| format!("class {index}")).collect())
    })
}
