use std::fs::File;
use std::path::Path;

use mercer_data::Method;
use mercer_monitor::Status;
use mercer_pipeline::{Check, Criterion, Decision, ModelFile, Pipeline, Sides, Summary};
use mercer_store::Reader;
use serde::{Serialize, Serializer};

use super::train::column_summary;
use super::{caption, image, recommend, scene, text};
use crate::args::InspectArgs;
use crate::console::{Console, print_json};
use crate::error::{Error, Exit};
use crate::input::{DataFiles, accept_model, accept_pipeline};
use crate::text::SHOWN;

pub(crate) fn run(args: &InspectArgs, console: &Console) -> Result<Exit, Error> {
    let loaded = match File::open(&args.model).map_err(Into::into).and_then(ModelFile::read_from) {
        Ok(ModelFile::Other(kind, file)) if args.check.is_none() => {
            let (summary, status) =
                accept_model(&args.model, system(&kind, file), |it| it.1, console)?;
            console.print(&Summary::of("model", kind).and(summary).with("status", status))?;
            return Ok(Exit::Success);
        }
        file => file.and_then(ModelFile::into_pipeline),
    };
    let pipeline = accept_pipeline(&args.model, loaded, console)?;
    let recomputed =
        args.check.as_deref().map(|data| recompute(&pipeline, data, args, console)).transpose()?;
    let (holds, check) = recomputed.map(|check| (check.holds, check.summary)).unzip();
    let names = pipeline.encoder().columns().map(|columns| columns.feature_names());
    let summary = (pipeline.summary().and(column_summary(pipeline.encoder())))
        .with_some("feature_names", names)
        .with_some("feature_scaling", feature_scaling(&pipeline));

    if console.json {
        let summary = summary.with_some("check", check);
        print_json(&Everything { summary, decisions: &pipeline })?;
    } else {
        console.print(&summary.and(first_decisions(&pipeline)).with_some("check", check))?;
    }
    if holds == Some(false) {
        console.warn(match pipeline.kind().criterion {
            Criterion::Separation => "the model does not separate this data",
            Criterion::Epochs => {
                "on this data the network does not have the loss that it was saved with"
            }
            Criterion::CrossValidation => {
                "on this data the model does not have the loss that it was saved with"
            }
            Criterion::Tolerance => "on this data the model does not meet its tolerance",
        });
        return Ok(Exit::StoppedShort);
    }
    Ok(Exit::Success)
}

/// What a model of images, text or recommendations holds, and how its training ended.
fn system(kind: &str, file: Reader) -> Result<(Summary, Status), mercer_store::Error> {
    macro_rules! read {
        ($model:ty, $describe:path) => {
            <$model>::from_sections(file).map(|model| ($describe(&model), model.status()))
        };
    }
    match kind {
        "image" => read!(mercer_vision::classifier::Classifier, image::inspect),
        "scene" => read!(mercer_vision::scene::Labeller, scene::describe),
        "caption" => read!(mercer_vision::caption::Captioner, caption::describe),
        "text" => read!(mercer_text::LanguageModel, text::inspect),
        "recommend" => read!(mercer_recommend::Recommender, recommend::describe),
        "sound" => read!(mercer_sound::Model, recommend::sound::describe),
        _ => Err(mercer_store::Error::OtherKind(kind.into())),
    }
}

fn recompute(
    pipeline: &Pipeline,
    data: &Path,
    args: &InspectArgs,
    console: &Console,
) -> Result<Check, Error> {
    pipeline.training().ok_or(mercer_pipeline::Error::Foreign)?;
    let mut files = DataFiles::new(data, &args.format).labels("--labels", args.labels.as_deref());
    (files.weights, files.has_weight_column) = (args.weights.as_deref(), true);
    let examples = files.encode_examples(pipeline.encoder(), console)?;
    let _progress = console.progress("recomputing the certificate");
    pipeline.check(examples).map_err(|error| files.explain(error))
}

/// (column, shift, divisor), where the columns are scaled each in its own way.
fn feature_scaling(pipeline: &Pipeline) -> Option<Vec<(usize, f64, f64)>> {
    let scaler = pipeline.encoder().scaler().filter(|scaler| scaler.method() != Method::None)?;
    let unlisted = scaler.map(usize::MAX);
    let maps = scaler.maps().filter(|&(_, map)| map != unlisted);
    Some(maps.map(|(column, map)| (column, map.shift, map.divisor)).collect::<Vec<_>>())
        .filter(|maps| !maps.is_empty())
}

fn describe(decision: Decision<'_>) -> Summary {
    let sides = match decision.sides {
        Sides::None => Summary::default(),
        Sides::Pair(classes) => Summary::of("classes", classes),
        Sides::Rest(class) => Summary::of("class", class),
    };
    let expansion = decision.expansion.map(|(support, coefficients)| {
        Summary::of("support_vectors", support.len())
            .with("support_rows", support.iter().map(|row| row + 1).collect::<Vec<_>>())
            .with("coefficients", coefficients)
            .with("b", decision.bias)
    });
    sides
        .and(expansion.unwrap_or_default())
        .with_some("margin", decision.margin)
        .with_some("w", decision.hyperplane.as_ref().map(|plane| &plane.weights))
        .with_some("intercept", decision.hyperplane.as_ref().map(|plane| plane.intercept))
}

fn first_decisions(pipeline: &Pipeline) -> Summary {
    let count = pipeline.decisions().next().map_or(0, |_| pipeline.decision_count());
    let numbered = (1..).zip(pipeline.decisions().take(SHOWN / 4));
    let summary = numbered.fold(Summary::default(), |summary, (number, decision)| {
        summary.with(&format!("decision {number} of {count}"), describe(decision))
    });
    summary.with_some("…", (count > SHOWN / 4).then_some("--json lists every decision in full"))
}

#[derive(Serialize)]
struct Everything<'a> {
    #[serde(flatten)]
    summary: Summary,
    #[serde(serialize_with = "one_at_a_time")]
    decisions: &'a Pipeline,
}

/// Thousands of pairs, each with its w, would not fit in memory together.
fn one_at_a_time<S: Serializer>(pipeline: &&Pipeline, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(pipeline.decisions().map(describe))
}
