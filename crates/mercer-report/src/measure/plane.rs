//! All that a model of two columns does: its prediction at every point, and its margins.

use std::collections::BTreeSet;

use mercer_data::{Scaler, class_pairs};
use mercer_linalg::Matrix;
use mercer_pipeline::{
    Contents, Encoded, EncodedExamples, Encoder, Error, Evaluation, Metric, Outcomes, Pipeline,
    Predictions, Source,
};

use super::regions::{Regions, regions};
use super::{columns, sample};
use crate::draw::{Axis, Point};

const MOST_POINTS: usize = 1000;
/// More could not be told apart.
const MOST_CLASSES: usize = 30;
/// The most steps in which a regression's values are coloured.
const BANDS: usize = 10;

pub(crate) struct Plane {
    /// In the user's units.
    pub(crate) axes: [Axis; 2],
    pub(crate) legend: Legend,
    /// By what is predicted there.
    pub(crate) regions: Regions,
    /// Each class's part beyond its margins, if the model has margins.
    pub(crate) beyond_margins: Option<Regions>,
    /// A sample of the rows, and how many have no cell missing.
    pub(crate) points: Vec<Marker>,
    pub(crate) all_rows: usize,
}

/// What the labels of regions and points stand for.
pub(crate) enum Legend {
    Classes(Vec<String>),
    /// The values at which one label gives way to the next.
    Bands(Vec<(f64, String)>),
}

pub(crate) struct Marker {
    pub(crate) at: Point,
    pub(crate) label: u32,
    pub(crate) is_support: bool,
}

impl Plane {
    /// None unless the model has two columns of numbers, and few enough classes.
    pub(crate) fn of(
        pipeline: &Pipeline,
        examples: &EncodedExamples,
        is_training: bool,
        seed: u64,
    ) -> Result<Option<Self>, Error> {
        let (encoder, x) = (pipeline.encoder(), examples.view());
        let (Some(columns), Some(scaler)) = (columns::pair(encoder), encoder.scaler()) else {
            return Ok(None);
        };
        let value = |row: usize, feature: usize| scaler.map(feature).undo(x.row(row).get(feature));
        let values = |row| columns.each_ref().map(|column| value(row, column.features.start));
        let flags = columns.iter().filter_map(|column| column.indicator);
        let mut whole = examples.present_rows();
        whole.retain(|&row| flags.clone().all(|flag| value(row, flag) < 0.5));
        let (all_rows, rows) = (whole.len(), sample(whole, MOST_POINTS, seed));
        if encoder.class_names().len() > MOST_CLASSES || rows.is_empty() {
            return Ok(None);
        }
        let axes = [0, 1].map(|side| {
            let (name, values) = (&columns[side].name, rows.iter().map(|&row| values(row)[side]));
            match columns[side].contents {
                Contents::Dates => Axis::dates(name, values),
                _ => Axis::linear(name, values),
            }
        });

        let (legend, labels) = label_rows(pipeline, &examples.select(&rows))?;
        let expansions = pipeline.decisions().filter_map(|decision| decision.expansion);
        let support: BTreeSet<_> = expansions.flat_map(|(rows, _)| rows).collect();
        let marker = |(&row, label)| Marker {
            at: values(row).into(),
            label,
            is_support: is_training && support.contains(&row),
        };
        let points = rows.iter().zip(labels).map(marker).collect();

        let encode = |shares: &[Point]| rows_at(shares, &columns, &axes, encoder, scaler);
        let beyond_margins = pipeline
            .has_margins()
            .then(|| regions(|shares| beyond_margins(pipeline, &encode(shares))))
            .transpose()?;
        let regions =
            regions(|shares| Ok::<_, Error>(legend.labels(pipeline.predict(&encode(shares))?)))?;
        Ok(Some(Self { axes, legend, regions, beyond_margins, points, all_rows }))
    }
}

/// The rows at these shares of the axes, with no cell flagged as missing.
fn rows_at(
    shares: &[Point],
    columns: &[Source; 2],
    axes: &[Axis; 2],
    encoder: &Encoder,
    scaler: &Scaler,
) -> Encoded<'static> {
    let width = columns[1].features.end;
    let mut values = vec![0.0; shares.len() * width];
    for (row, &(across, up)) in values.chunks_mut(width).zip(shares) {
        row[columns[0].features.start] = axes[0].value(across);
        row[columns[1].features.start] = axes[1].value(up);
        encoder.columns().inspect(|table| table.write_calendar(row));
    }
    let rows = Matrix::dense(values, shares.len(), width).expect("a value for each cell");
    Encoded::from_scaled(scaler.apply(rows))
}

fn label_rows(pipeline: &Pipeline, rows: &EncodedExamples) -> Result<(Legend, Vec<u32>), Error> {
    let mut evaluation = Evaluation::new(pipeline.encoder(), MOST_POINTS).only(Metric::Accuracy);
    evaluation.append(pipeline, rows)?;
    Ok(match evaluation.outcomes() {
        Outcomes::Classes(outcomes) => {
            (Legend::Classes(evaluation.class_names().into()), outcomes.truth.clone())
        }
        Outcomes::Numbers { truth, .. } => {
            let legend = Legend::Bands(Axis::linear("", truth.iter().copied()).ticks(BANDS));
            let labels = legend.labels(Predictions::Numbers(truth.clone()));
            (legend, labels)
        }
    })
}

impl Legend {
    fn labels(&self, predictions: Predictions<'_>) -> Vec<u32> {
        match (self, predictions) {
            (Self::Classes(names), Predictions::Classes(said)) => {
                said.into_iter().map(|class| number_of(names, class)).collect()
            }
            (Self::Bands(edges), Predictions::Numbers(said)) => {
                let band = |value: f64| edges.partition_point(|edge| edge.0 <= value) as u32;
                said.into_iter().map(band).collect()
            }
            _ => unreachable!("a model has one task"),
        }
    }
}

fn number_of(names: &[String], class: &str) -> u32 {
    names.iter().position(|name| name == class).unwrap_or(names.len()) as u32
}

/// For each row, the class that wins all its pairs by at least 1, or else a number past them all.
fn beyond_margins(pipeline: &Pipeline, x: &Encoded<'_>) -> Result<Vec<u32>, Error> {
    let (classes, names) = (pipeline.classes(), pipeline.encoder().class_names());
    let winner = |scores: &[f64]| {
        let mut is_clear = vec![true; classes.len()];
        for ((earlier, later), &score) in class_pairs(classes.len()).zip(scores) {
            is_clear[earlier] &= score <= -1.0;
            is_clear[later] &= score >= 1.0;
        }
        let winner = is_clear.iter().position(|&is_clear| is_clear);
        winner.map_or(names.len() as u32, |place| number_of(names, classes[place]))
    };
    Ok(pipeline.scores(x)?.chunks(pipeline.decision_count()).map(winner).collect())
}
