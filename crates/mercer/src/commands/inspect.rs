use std::path::Path;

use mercer_data::Method;
use mercer_pipeline::{Certificate, Decision, Pipeline};
use serde::{Serialize, Serializer};

use crate::args::InspectArgs;
use crate::console::{Console, print_json};
use crate::error::{Error, Exit};
use crate::facts::{self, Facts};
use crate::input::{DataFiles, load_model};
use crate::text::SHOWN;

pub(crate) fn run(args: &InspectArgs, console: &Console) -> Result<Exit, Error> {
    let pipeline = load_model(&args.model, console)?;
    let recomputed =
        args.check.as_deref().map(|data| recompute(&pipeline, data, args, console)).transpose()?;
    let holds = recomputed.as_ref().map(|certificate| meets_tolerance(&pipeline, certificate));
    let check = recomputed
        .map(|certificate| facts::certificate(&certificate).with("meets_tolerance", holds));
    let facts = facts::training(&pipeline).with_some("feature_scaling", feature_scaling(&pipeline));

    if console.json {
        print_json(&Everything { facts: facts.with_some("check", check), decisions: &pipeline })?;
    } else {
        console.print(&facts.and(first_decisions(&pipeline)).with_some("check", check))?;
    }
    if holds == Some(false) {
        console.warn("on this data the model does not meet its tolerance");
        return Ok(Exit::StoppedShort);
    }
    Ok(Exit::Success)
}

fn recompute(
    pipeline: &Pipeline,
    data: &Path,
    args: &InspectArgs,
    console: &Console,
) -> Result<Certificate, Error> {
    let mut files = DataFiles::new(data)
        .labels("--labels", args.labels.as_deref())
        .weights(args.weights.as_deref());
    let examples = files.encode_examples(pipeline.encoder(), args.numbering, console)?;
    let _progress = console.progress("recomputing the certificate");
    pipeline.certify(examples).map_err(|error| files.explain(error))
}

fn meets_tolerance(pipeline: &Pipeline, certificate: &Certificate) -> bool {
    // The solver summed the same terms in another order.
    const ROUNDING: f64 = 1.01;
    certificate.kkt_violation <= ROUNDING * pipeline.training().recipe.tolerance
}

/// (column, shift, divisor), where the columns are scaled each in its own way.
fn feature_scaling(pipeline: &Pipeline) -> Option<Vec<(usize, f64, f64)>> {
    let scaler = pipeline.encoder().scaler().filter(|scaler| scaler.method() != Method::None)?;
    let unlisted = scaler.map(usize::MAX);
    let maps = scaler.maps().filter(|&(_, map)| map != unlisted);
    Some(maps.map(|(column, map)| (column, map.shift, map.divisor)).collect::<Vec<_>>())
        .filter(|maps| !maps.is_empty())
}

fn describe(decision: Decision<'_>) -> Facts {
    let rows: Vec<_> = decision.support.iter().map(|row| row + 1).collect();
    Facts::default()
        .with_some("classes", decision.classes)
        .with("support_vectors", rows.len())
        .with("support_rows", rows)
        .with("coefficients", decision.coefficients)
        .with("b", decision.bias)
        .with_some("margin", decision.margin)
        .with_some("w", decision.hyperplane.as_ref().map(|plane| &plane.weights))
        .with_some("intercept", decision.hyperplane.as_ref().map(|plane| plane.intercept))
}

fn first_decisions(pipeline: &Pipeline) -> Facts {
    let count = pipeline.decisions().len();
    let numbered = (1..).zip(pipeline.decisions().take(SHOWN / 4));
    let facts = numbered.fold(Facts::default(), |facts, (number, decision)| {
        facts.with(&format!("decision {number} of {count}"), describe(decision))
    });
    facts.with_some("…", (count > SHOWN / 4).then_some("--json lists every decision in full"))
}

#[derive(Serialize)]
struct Everything<'a> {
    #[serde(flatten)]
    facts: Facts,
    #[serde(serialize_with = "one_at_a_time")]
    decisions: &'a Pipeline,
}

/// Thousands of pairs, each with its w, would not fit in memory together.
fn one_at_a_time<S: Serializer>(pipeline: &&Pipeline, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(pipeline.decisions().map(describe))
}
