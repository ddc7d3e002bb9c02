//! Says what a data file holds, whatever its format and compression.
//!
//! `cargo run -p mercer-io --example describe FILE`

use mercer_io::Opened;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("give a file")?;
    match mercer_io::open(path, &Default::default())? {
        Opened::Matrix(data) => {
            let x = data.features.view();
            println!("{:?}: {} × {}, with {} values", data.format, x.rows(), x.cols(), x.stored());
        }
        Opened::Table(mut reader) => {
            let table = reader.read_all()?;
            println!("A table of {} rows, with {}", table.rows(), table.listing());
            reader.skipped().iter().for_each(|skipped| println!("{}", skipped.describe("line")));
        }
    }
    Ok(())
}
