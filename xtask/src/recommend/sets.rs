//! MovieLens and Last.fm, and the one split of each that Mercer and its peer both get.

use std::path::Path;

use anyhow::{Context, Result, bail};
use mercer_io::Opened;
use mercer_io::table::Dialect;
use mercer_recommend::{Interactions, Log, Repeats};
use tempfile::TempDir;

use crate::data::Data;
use crate::missing::existing;

pub(super) struct Set {
    pub(super) name: &'static str,
    /// Its columns are user, item, amount and perhaps time.
    pub(super) file: &'static str,
    pub(super) names_file: &'static str,
    /// Users, items and pairs, as the publisher counts them.
    pub(super) size: [usize; 3],
    /// The name of item 1.
    pub(super) first_name: &'static str,
}

pub(super) const SETS: [Set; 2] = [
    Set {
        name: "movielens",
        file: "ratings.csv.gz",
        names_file: "movies.csv.gz",
        size: [610, 9724, 100_836],
        first_name: "Toy Story (1995)",
    },
    Set {
        name: "lastfm",
        file: "user_artists.dat.gz",
        names_file: "artists.dat.gz",
        size: [1892, 17_632, 92_834],
        first_name: "MALICE MIZER",
    },
];

impl Set {
    pub(super) fn read(&self, data: &Data) -> Result<Interactions> {
        let path = existing(data.ratings_file(self.file))?;
        let Opened::Table(mut reader) = mercer_io::open(&path, &Dialect::default())? else {
            bail!("{} is no table", path.display());
        };
        let (table, mut log) = (reader.read_all()?, Log::default());
        for row in 0..table.rows() {
            let cells: Vec<_> = table.columns().iter().map(|column| column.get(row)).collect();
            let [user, item, amount] = cells.first_chunk().context("too few columns")?;
            log.add(user, item, amount.parse()?, cells.get(3).map(|it| it.parse()).transpose()?)?;
        }
        Ok(log.finish(Repeats::Add)?)
    }

    /// A scratch folder with `train.csv` and `test.csv`, which is a fifth of each user's items, and
    /// with `train.csv` split again in the same way into `fit.csv` and `validation.csv`.
    pub(super) fn split(&self, data: &Data) -> Result<TempDir> {
        let (folder, (train, test)) = (TempDir::new()?, self.read(data)?.hold_out(0.2, 1)?);
        let (fit, validation) = train.hold_out(0.2, 2)?;
        for (name, part) in
            [("train", train), ("test", test), ("fit", fit), ("validation", validation)]
        {
            write(&part, &folder.path().join(name).with_extension("csv"))?;
        }
        Ok(folder)
    }
}

fn write(rows: &Interactions, path: &Path) -> Result<()> {
    let (mut file, width) = (csv::Writer::from_path(path)?, 3 + usize::from(rows.has_times()));
    file.write_record(&["user", "item", "amount", "time"][..width])?;
    for (user, history) in rows.users().iter().zip(rows.histories()) {
        for (at, &item) in history.items.iter().enumerate() {
            let time = history.times.map_or(0.0, |times| times[at]).to_string();
            let amount = history.amounts[at].to_string();
            file.write_record(&[user, rows.items().get(item), &amount, &time][..width])?;
        }
    }
    Ok(file.flush()?)
}
