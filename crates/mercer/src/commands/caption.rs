//! `mercer caption`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use mercer_data::Holdout;
use mercer_monitor::Oversight;
use mercer_pipeline::Summary;
use mercer_vision::Picture;
use mercer_vision::caption::{
    Captioner, Encoded, Encoder, Example, Examples, ImageIndex, Settings,
};

use super::drawings::{self, Drawings};
use super::fitting::{Fitting, if_any};
use super::image::{listing, load_pretrained, read_files};
use crate::args::caption::{Beam, CaptionCommand, Captions, HeldOut, PredictArgs, TrainArgs};
use crate::args::image::NetworkArgs;
use crate::console::Console;
use crate::destination::row_formats;
use crate::error::{Error, Exit};
use crate::input::accept_model;
use crate::watcher::counter;

const ENCODER: &str = "timm/resnet18.a1_in1k";

pub(crate) fn run(command: &CaptionCommand, console: &Console) -> Result<Exit, Error> {
    match command {
        CaptionCommand::Train(args) => return train(args, console),
        CaptionCommand::Predict(args) => predict(args, console)?,
        CaptionCommand::Evaluate(args) => {
            let model = load(&args.model, console)?;
            let examples = Pool::read(&args.captions, console)?.rest()?;
            console.print(&score(&model, &examples, args.beam, console)?)?;
        }
    }
    Ok(Exit::Success)
}

/// The captioned images that no list has taken yet.
struct Pool<'a> {
    args: &'a Captions,
    index: ImageIndex,
    examples: Examples,
    console: &'a Console,
}

impl<'a> Pool<'a> {
    fn read(args: &'a Captions, console: &'a Console) -> Result<Self, Error> {
        args.captions.metadata().map_err(|cause| Error::in_file(&args.captions, cause))?;
        let index = match &args.images {
            Some(folder) => ImageIndex::of(folder)?,
            None => ImageIndex::of(args.captions.with_file_name(".")).map_err(|error| {
                Error::Usage(format!("{error}; name the images' folder with --images"))
            })?,
        };
        let examples = Examples::read_sheet(&args.captions, args.sheet.as_deref(), &index)?;
        Ok(Self { examples, args, index, console })
    }

    fn take(&mut self, list: &Path) -> Result<Vec<Example>, Error> {
        let part = self.examples.split_off(Examples::read(list, &self.index)?);
        usable(part, list, self.console)
    }

    fn rest(mut self) -> Result<Vec<Example>, Error> {
        let Some(list) = &self.args.only else {
            return usable(self.examples, &self.args.captions, self.console);
        };
        // Captions in this list are not used: they could be those of held-out images.
        let mut listed = Examples::read(list, &self.index)?;
        listed.uncaptioned.extend(listed.captioned.drain(..).map(|example| example.image));
        usable(self.examples.split_off(listed), list, self.console)
    }
}

fn usable(examples: Examples, file: &Path, console: &Console) -> Result<Vec<Example>, Error> {
    console.warn_of_skipped("missing image", &examples.missing);
    console.warn_of_skipped("held-out or uncaptioned image", &examples.uncaptioned);
    Some(examples.captioned)
        .filter(|all| !all.is_empty())
        .ok_or_else(|| Error::in_file(file, "it leaves no image with a caption"))
}

fn train(args: &TrainArgs, console: &Console) -> Result<Exit, Error> {
    let (settings, file) = (args.settings(), &args.captions.captions);
    settings.check()?;
    let mut pool = Pool::read(&args.captions, console)?;
    let test = args.test.as_deref().map(|list| pool.take(list)).transpose()?.unwrap_or_default();
    test.iter().try_for_each(|example| Picture::check_header(&example.image))?;
    let list = if let Some(HeldOut::List(list)) = &args.validation { Some(list) } else { None };
    let mut held_out = list.map(|list| pool.take(list)).transpose()?.unwrap_or_default();
    let mut training = pool.rest()?;
    if let Some(HeldOut::Share(fraction)) = args.validation {
        let picked =
            Holdout { fraction, seed: args.seed }.pick((0..training.len()).collect(), |_| 0);
        let mut is_picked = (0..).map(|place| picked.binary_search(&place).is_ok());
        held_out = training.extract_if(.., |_| is_picked.next() == Some(true)).collect();
    }
    let images = [&training, &held_out, &test].into_iter().flatten().map(|example| &example.image);
    let named = [&args.captions.only, &args.test, &args.weights].into_iter().flatten();
    let inputs = named.chain(list).chain([file]).chain(images).map(PathBuf::as_path).collect();
    let fitting = Fitting::new(args.output.as_deref(), file, inputs, console)?;

    let weights = args.weights.clone().or(args.architecture.is_none().then(|| ENCODER.into()));
    let network = NetworkArgs { weights, architecture: args.architecture };
    let encoder = Encoder::new(load_pretrained(&network, console)?)?;
    let (progress, start) = (console.progress("encoding"), Instant::now());
    let oversight =
        Oversight { limits: args.limits.into(), observer: Some(counter("images", &progress)) };
    let encoded = Encoded::new(encoder, &training, &held_out, &oversight)?;
    let encoding = start.elapsed();
    drop(progress);

    let fit = |oversight| Settings { oversight, ..settings }.fit(&encoded);
    let fitted = fitting
        .run_network(oversight.limits.after(encoding), fit, |model, path| model.save(path))?;
    let used = encoded.training_places();
    let captions: usize = used.iter().map(|&place| training[place].captions.len()).sum();
    let summary = describe(&fitted.model)
        .with("training_pictures", used.len())
        .with("training_captions", captions)
        .with("encode_seconds", encoding.as_secs_f64());
    fitted.report(summary, [if_any(&test), if_any(&held_out)], console, |model, examples| {
        score(model, examples, args.beam, console)
    })
}

fn predict(args: &PredictArgs, console: &Console) -> Result<(), Error> {
    let (model, images) = (load(&args.model, console)?, read_files(&args.images, console)?);
    let (output, formats) = (args.output.as_deref(), row_formats(console));
    let destination = listing::destination(output, &images, &[&args.model], formats)?;
    let files: Vec<_> = images.files().collect();
    let drawings =
        args.attention.as_deref().map(|folder| Drawings::new(folder, &files)).transpose()?;
    let captions = drawings::for_each(&files, console.progress("captioning"), |path, image| {
        let caption = model.predict(image, args.beam.beam.into())?;
        if let Some(drawings) = &drawings {
            drawings.write(path, ".attention.svg", caption.draw(image)?.as_bytes())?;
        }
        Ok(caption.to_string())
    })?;
    if console.json {
        let names: Vec<_> = images.names().collect();
        destination.write_json(&Summary::of("pictures", names).with("captions", captions))
    } else {
        destination.write_rows(listing::rows(&images, &captions, &[]))
    }
}

pub(crate) fn describe(model: &Captioner) -> Summary {
    Summary::of("encoder", model.encoder().architecture())
        .with("decoder_weights", model.weight_count())
        .with("vocabulary", model.words().len())
}

fn load(path: &Path, console: &Console) -> Result<Captioner, Error> {
    accept_model(path, Captioner::load(path), Captioner::status, console)
}

fn score(
    model: &Captioner,
    examples: &[Example],
    Beam { beam }: Beam,
    console: &Console,
) -> Result<Summary, Error> {
    let (_progress, start) = (console.progress("captioning"), Instant::now());
    let found = model.evaluate(examples, beam.into())?;
    // Out of 100, as papers give it.
    let named = |bleu: [f64; 4]| {
        (1..).zip(bleu).fold(Summary::default(), |summary, (n, share)| {
            summary.with(&format!("bleu_{n}"), 100.0 * share)
        })
    };
    Ok(Summary::of("test_pictures", examples.len())
        .and(named(found.bleu))
        .with_some("wrong_pictures", found.bleu_with_wrong_images.map(named))
        .with("predict_seconds", start.elapsed().as_secs_f64()))
}
