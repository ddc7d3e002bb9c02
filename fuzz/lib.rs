//! What the targets share. An error is a right answer to bad input, and a panic never is.

use std::iter::repeat_n;

use mercer_linalg::Matrix;
use mercer_pipeline::{Encoded, Encoder, Examples, Features, Origin, Pipeline};
use mercer_table::{Schema, Table};

/// Handing work to other threads would take most of the time.
pub fn stay_on_this_thread() {
    // It fails once the pool exists.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
}

/// `file`, with `magic` over its first bytes.
pub fn starting(magic: &[u8], file: &[u8]) -> Vec<u8> {
    [magic, file.get(magic.len()..).unwrap_or_default()].concat()
}

/// A model file with its length and checksums put right, so that its sections are read.
pub fn sealed(file: &[u8]) -> Vec<u8> {
    let body = file.get(24..file.len().saturating_sub(4)).unwrap_or_default();
    let header = [&b"\x89MERCER\n\x01\0\0\0"[..], &(body.len() as u64).to_le_bytes()].concat();
    let summed = |bytes: &[u8]| [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    [summed(&header), summed(body)].concat()
}

/// Reads features and labels, which must be as `Dataset` promises.
pub fn read_data(file: &[u8]) {
    stay_on_this_thread();
    if let Ok(data) = mercer_io::read_from(file, "input") {
        let x = data.features.view();
        assert!(x.rows() > 0 && x.find_non_finite().is_none());
        assert!(data.labels.is_none_or(|labels| labels.len() == x.rows()));
    }
    let _ = mercer_io::read_labels_from(file, "input");
}

/// Loads a model, and asks of it all that `predict`, `evaluate` and `inspect` do.
pub fn use_model(file: &[u8]) {
    stay_on_this_thread();
    let Ok(pipeline) = Pipeline::read_from(file) else { return };
    let encoder = pipeline.encoder();
    let _ = (pipeline.summary(), pipeline.classes(), pipeline.decisions().take(9).count());
    let _ = (encoder.sources(), encoder.features());
    let _ = encoder.columns().map(|columns| columns.feature_names());

    let examples = examples(&pipeline).filter_map(|data| encoder.encode_examples(data).ok());
    for examples in examples {
        predict(&pipeline, &examples.features());
        let _ = pipeline.evaluate(&examples).map(|evaluation| evaluation.summary());
        let _ = pipeline.check(examples);
    }
    table(encoder).iter().for_each(|x| predict(&pipeline, x));
}

fn predict(pipeline: &Pipeline, x: &Encoded<'_>) {
    let _ = pipeline.predict(x);
    if let Ok(scores) = pipeline.scores(x) {
        assert_eq!(scores.len(), x.rows() * pipeline.decision_count());
    }
    if let Ok(probabilities) = pipeline.probabilities(x) {
        assert_eq!(probabilities.len(), x.rows() * pipeline.classes().len());
    }
}

/// Dense and sparse rows, as many and as wide as training had if that is few.
fn examples(pipeline: &Pipeline) -> impl Iterator<Item = Examples> {
    let (encoder, names) = (pipeline.encoder(), pipeline.encoder().class_names());
    let rows = pipeline.training().map_or(3, |training| training.rows.clamp(1, 20));
    let cols = encoder.feature_count().unwrap_or(rows).clamp(1, 20);
    let values = Vec::from_iter((0..rows * cols).map(|place| (place * place % 7) as f64));
    let starts = (0..=rows).map(|row| row * cols).collect();
    let columns = repeat_n(1..=cols as u32, rows).flatten().collect();
    let sparse = Matrix::sparse(starts, columns, values.clone(), cols + 1).unwrap();
    let sparse = Features::Matrix(sparse, Origin::Indexed { has_index_zero: false });
    let label = move |row: usize| names.get(row * names.len() / rows).map_or("1", String::as_str);
    let dense = Features::array(Matrix::dense(values, rows, cols).unwrap());
    [dense, sparse].into_iter().map(move |x| Examples::new(x, (0..rows).map(label).collect()))
}

/// Rows with the model's own columns, if it was trained on a table.
fn table(encoder: &Encoder) -> Option<Encoded<'static>> {
    let (columns, sources) = (encoder.columns()?, encoder.sources());
    let cell = |source: &mercer_table::Source| match source.contents {
        mercer_table::Contents::Dates => "2020-01-31",
        _ => "4",
    };
    let rows = [sources.iter().map(cell).collect(), vec![""; sources.len()]];
    let table = Table::from_rows(sources.iter().map(|source| &source.name), rows).ok()?;
    let typed = Schema::new(columns, &table, &Default::default()).ok()?.features(&table).ok()?;
    encoder.encode(typed.into()).ok()
}
