//! A later program adds an optional section, which an earlier one skips. Damage is never skipped.

use mercer_store::{Error, Reader, Section, Writer};

const WEIGHTS: Section = Section::required("weights", 1);
const NOTES: Section = Section::optional("notes", 1);

/// All that the earlier program knows of.
fn weights(bytes: &[u8]) -> Result<Option<Vec<f64>>, Error> {
    let mut file = Reader::read_from(bytes)?;
    let weights = file.take(WEIGHTS)?;
    file.finish().map(|()| weights)
}

fn main() -> Result<(), Error> {
    let (saved, mut bytes) = (vec![0.5, -2.0], Vec::new());
    Writer::new().add(WEIGHTS, &saved).add(NOTES, &"from March").write_to(&mut bytes)?;
    println!("{:?}", weights(&bytes)?);

    bytes[40] ^= 1;
    weights(&bytes).err().iter().for_each(|error| println!("with one bit flipped, {error}"));
    Ok(())
}
