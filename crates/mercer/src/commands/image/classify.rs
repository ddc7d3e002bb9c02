use mercer_vision::{Pretrained, class_names};
use serde_json::json;

use super::{load_pretrained, read_pictures};
use crate::args::image::ClassifyArgs;
use crate::console::{Console, print, print_json};
use crate::error::Error;
use crate::hub;
use crate::watcher::counter;

pub(super) fn run(args: &ClassifyArgs, console: &Console) -> Result<(), Error> {
    let pictures = read_pictures(&args.pictures, console)?;
    let pretrained = load_pretrained(&args.network, console)?;
    let names = names(args, &pretrained, console)?;

    let progress = console.progress("classifying");
    let pictures = pictures.observer(counter("pictures", &progress));
    let probabilities = pretrained.probabilities(&pictures)?;
    drop(progress);

    let ranked = pictures.names().zip(probabilities.chunks(names.len())).map(|(picture, row)| {
        let mut classes: Vec<_> = row.iter().copied().enumerate().collect();
        classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        classes.truncate(args.top);
        (picture, classes)
    });
    if console.json {
        let describe = |(index, probability): (usize, f32)| json!({ "index": index, "class": names[index], "probability": probability });
        let all = ranked.map(|(picture, top)| {
            json!({ "picture": picture, "top": top.into_iter().map(describe).collect::<Vec<_>>() })
        });
        return print_json(&json!({ "pictures": all.collect::<Vec<_>>() }));
    }
    print(|sink| {
        for (picture, top) in ranked {
            writeln!(sink, "{picture}")?;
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
