//! `mercer text`.

use std::path::{Path, PathBuf};

use mercer_pipeline::Summary;
use mercer_text::cells::{Analysis, CellScore, MAX_CHARACTERS, Ranking};
use mercer_text::{Corpus, Design, LanguageModel, Sampling, Settings};

use super::fitting::Fitting;
use crate::args::text::{CellsArgs, SampleArgs, TextCommand, TrainArgs};
use crate::console::{Console, print_any, print_json};
use crate::error::{Error, Exit};
use crate::file_format::FileFormat;
use crate::input::{accept_model, check_one_stdin};
use crate::output::{self, Output};
use crate::page;

/// Cells that `--json` lists for each property.
const RANKED: usize = 20;

pub(crate) fn run(command: &TextCommand, console: &Console) -> Result<Exit, Error> {
    match command {
        TextCommand::Train(args) => return train(args, console),
        TextCommand::Sample(args) => sample(args, console)?,
        TextCommand::Cells(args) => cells(args, console)?,
    }
    Ok(Exit::Success)
}

fn train(args: &TrainArgs, console: &Console) -> Result<Exit, Error> {
    let files = paths(&args.files);
    let fitting = Fitting::new(args.output.as_deref(), files[0], files.clone(), console)?;
    let corpus = read(&files, |texts| Corpus::new(texts, args.validation))?;
    let fit = |oversight| Settings { oversight, ..args.settings() }.fit(&corpus);
    let fitted = fitting.run_network(args.limits.into(), fit, |model, path| model.save(path))?;
    let summary = describe(&fitted.model)
        .with("training_characters", corpus.training_characters())
        .with("validation_characters", corpus.held_out_characters())
        .with_some("unknown_characters", Some(corpus.unknown_characters()).filter(|&n| n > 0));
    console.print(&summary.and(fitted.summary))?;
    Ok(Exit::after_fit(fitted.status.is_success()))
}

fn sample(args: &SampleArgs, console: &Console) -> Result<(), Error> {
    let (model, prompt) = (load(&args.model, console)?, args.prompt.as_deref().unwrap_or(""));
    if let Some(unknown) = prompt.chars().find(|&it| !model.alphabet().contains(it)) {
        console.warn(format_args!(
            "the prompt has characters that the model does not know, such as {unknown:?}"
        ));
    }
    let sampler = model.sample(prompt, Sampling { temperature: args.temperature, seed: args.seed });
    let text = prompt.chars().map(Ok).chain(sampler?.take(args.length as usize));
    if console.json {
        return print_json(&Summary::of("text", text.collect::<Result<String, _>>()?));
    }
    print_any(|sink| {
        for character in text {
            write!(sink, "{}", character?)?;
        }
        Ok::<_, Error>(writeln!(sink)?)
    })
}

fn cells(args: &CellsArgs, console: &Console) -> Result<(), Error> {
    let (model, files) = (load(&args.model, console)?, paths(&args.files));
    if args.output.as_deref().is_some_and(output::is_stdout) {
        let cause = "the page needs a file: standard output is for the scores";
        return Err(Error::Usage(cause.into()));
    }
    let inputs = [&files[..], &[&args.model]].concat();
    let output = args.output.as_deref().map(|path| Output::new(path, &inputs, &[FileFormat::Html]));
    let output = output.transpose()?;
    let progress = console.progress("reading the text");
    let analysis = read(&files, |texts| Analysis::new(&model, texts))?;
    if let Some(output) = output {
        let page = analysis
            .page(&format!("Cells on {}", and_the_rest(page::name_of(files[0]), &files)))?;
        output.write(|sink| sink.write_all(page.as_bytes()))?;
    }
    drop(progress);
    if analysis.characters() == MAX_CHARACTERS {
        console.note(format_args!("only the first {MAX_CHARACTERS} characters are analysed"));
    }
    let properties = analysis.rankings().iter().fold(Summary::default(), |summary, ranking| {
        summary.with(&ranking.property.to_string(), best_cell(ranking, console.json))
    });
    let summary = Summary::of("characters", analysis.characters()).with("properties", properties);
    console
        .print(&summary.with_some("page_file", args.output.as_deref().map(Path::to_string_lossy)))
}

fn best_cell(ranking: &Ranking, is_ranked: bool) -> Summary {
    let describe = |cell: &CellScore| {
        Summary::of("layer", cell.layer)
            .with("unit", cell.unit)
            .with("correlation", cell.second_half)
    };
    let ranked = ranking.cells.iter().take(RANKED);
    let ranked = ranked.map(|cell| describe(cell).with("first_half", cell.first_half));
    let best =
        ranking.cells.first().map(|cell| describe(cell).with("untrained", ranking.untrained));
    best.unwrap_or_else(|| Summary::of("correlation", ()))
        .with_some("ranking", is_ranked.then(|| ranked.collect::<Vec<_>>()))
}

pub(super) fn inspect(model: &LanguageModel) -> Summary {
    describe(model)
        .with("known_characters", String::from_iter(model.alphabet().characters()))
        .with_some("validation_loss", model.validation_loss())
}

fn describe(model: &LanguageModel) -> Summary {
    let Design { kind, layers, units, embedding } = model.design();
    Summary::of("model", "text")
        .with("cell", kind)
        .with("layers", layers)
        .with("units", units)
        .with("embedding", embedding)
        .with("weights", model.network().weight_count())
        .with("alphabet", model.alphabet().characters().len())
}

fn load(path: &Path, console: &Console) -> Result<LanguageModel, Error> {
    accept_model(path, LanguageModel::load(path), LanguageModel::status, console)
}

fn paths(files: &[PathBuf]) -> Vec<&Path> {
    files.iter().map(PathBuf::as_path).collect()
}

/// Hands the files' texts to `take`, and names the files if it finds too little in them.
fn read<T>(
    files: &[&Path],
    take: impl FnOnce(&[String]) -> Result<T, mercer_text::Error>,
) -> Result<T, Error> {
    use mercer_text::Error::{Empty, Short};
    check_one_stdin(files)?;
    let texts = files.iter().map(mercer_io::read_text).collect::<Result<Vec<_>, _>>()?;
    let place = and_the_rest(mercer_io::name_of(files[0]), files);
    take(&texts).map_err(|error| match error {
        Empty | Short { .. } => Error::At { place, cause: error.to_string() },
        _ => error.into(),
    })
}

fn and_the_rest(first: String, files: &[&Path]) -> String {
    if files.len() == 1 { first } else { format!("{first} and {} more", files.len() - 1) }
}
