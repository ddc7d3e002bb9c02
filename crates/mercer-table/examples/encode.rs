//! Learns what a table's columns are, and encodes a later table that has them in another order.

use mercer_table::{Choices, Encoding, Error, Schema, Table, Typed};

fn main() -> Result<(), Error> {
    let rows = [["$5.50", "31/01/2024", "Oslo"], ["NA", "02/02/2024", "Rome"], ["$7", "", "oslo"]];
    let table = Table::from_rows(["price", "sold", "city"], rows)?;
    let encoding = Encoding::fit(&Typed::infer(&table, &Choices::default())?, None);
    for source in encoding.sources() {
        println!("{}: {}", source.name, source.description);
    }

    let later = Table::from_rows(["City", "Sold", "Price"], [["ROME", "01/03/2024", "?"]])?;
    let typed = Schema::new(&encoding, &later, &Default::default())?.features(&later)?;
    let matrix = encoding.matrix(&typed)?;
    for (feature, name) in encoding.feature_names().iter().enumerate() {
        println!("{name:16} {}", matrix.view().row(0).get(feature));
    }
    Ok(())
}
