//! Delimited text, down to its matrix. The quick way through it must agree with the careful one.
#![no_main]

use mercer_io::table::{Dialect, TableReader};
use mercer_linalg::Matrix;
use mercer_table::{Choices, Encoding, TableBuilder, Typed};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn careful(mut reader: TableReader<'_>, choices: &Choices) -> Outcome<Typed> {
    Ok(Typed::infer(&reader.read_all()?, choices)?)
}

fn quick(mut reader: TableReader<'_>, choices: &Choices) -> Outcome<Typed> {
    let mut whole = TableBuilder::new(&reader.read_batch(0)?, choices)?;
    reader.read_into(&mut whole)?;
    Ok(whole.finish()?)
}

fn matrix(table: Outcome<Typed>) -> Option<Matrix> {
    table.ok().and_then(|table| Encoding::fit(&table, None).matrix(&table).ok())
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    mercer_fuzz::stay_on_this_thread();
    let target = text.len().is_multiple_of(2).then(|| "last".into());
    let choices = Choices { target, ..Choices::default() };
    let [careful, quick] = [careful, quick].map(|read| {
        let reader = TableReader::from_text(text, "input", &Dialect::default()).ok()?;
        matrix(read(reader, &choices))
    });
    assert_eq!(careful, quick);
});
