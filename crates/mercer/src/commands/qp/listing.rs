//! A solution by name: as a table, as CSV and as JSON.

use std::io::{self, Write};

use mercer_io::Program;
use mercer_optim::qp::{Proof, Solution};
use mercer_pipeline::Summary;
use serde_json::{Map, json};

use crate::spreadsheet;
use crate::text::{exact, number};

pub(super) struct Listing<'a> {
    pub(super) program: &'a Program,
    pub(super) solution: &'a Solution,
}

/// The variables or the rows.
struct Part<'a> {
    kind: &'static str,
    names: &'a [String],
    /// One for each heading. A proof may have nothing to say of the rows.
    columns: [&'a [f64]; 2],
}

impl Part<'_> {
    fn cells(&self, index: usize, spell: impl Fn(f64) -> String) -> [String; 2] {
        // Adding 0 turns −0 into 0.
        self.columns
            .map(|column| column.get(index).map_or_else(String::new, |value| spell(value + 0.0)))
    }
}

impl Listing<'_> {
    fn headings(&self) -> [&'static str; 2] {
        ["value", if self.solution.proof.is_some() { "proof" } else { "multiplier" }]
    }

    fn parts(&self) -> [Part<'_>; 2] {
        let Self { program, solution } = *self;
        let (of_variables, of_rows): (&[f64], &[f64]) = match &solution.proof {
            None => (&solution.z, &solution.y),
            Some(Proof::Infeasible { y, z }) => (z, y),
            Some(Proof::Unbounded { direction }) => (direction, &[]),
            Some(Proof::Crossed(_)) => (&[], &[]),
        };
        let (variables, rows) = (&program.columns.names, &program.rows.names);
        [
            Part { kind: "variable", names: variables, columns: [&solution.x, of_variables] },
            Part { kind: "row", names: rows, columns: [&solution.row_values, of_rows] },
        ]
    }

    pub(super) fn write_table(&self, sink: &mut dyn Write) -> io::Result<()> {
        let [first, second] = self.headings();
        for part in self.parts().iter().filter(|part| !part.names.is_empty()) {
            writeln!(sink, "{:19} {first:17} {second}", part.kind)?;
            for (index, name) in part.names.iter().enumerate() {
                let [first, second] = part.cells(index, |value| number(value, 9));
                writeln!(sink, "{name:19} {first:17} {second}")?;
            }
            writeln!(sink)?;
        }
        Ok(())
    }

    pub(super) fn write_csv(&self, sink: &mut dyn Write) -> io::Result<()> {
        let (mut table, [first, second]) = (spreadsheet::Writer::new(sink, b','), self.headings());
        let objective =
            super::objective(self.program, self.solution).map_or_else(String::new, exact);
        table.write(["kind", "name", first, second])?;
        table.write(["objective", &self.solution.status.to_string(), &objective, ""])?;
        for part in self.parts() {
            for (index, name) in part.names.iter().enumerate() {
                let [first, second] = part.cells(index, exact);
                table.write([part.kind, name, &first, &second])?;
            }
        }
        table.flush()
    }

    pub(super) fn summary(&self) -> Summary {
        self.parts().iter().fold(Summary::default(), |summary, part| {
            let entry = |(index, name): (usize, &String)| {
                let fields = self.headings().into_iter().zip(part.columns);
                let fields =
                    fields.map(|(heading, column)| (heading.into(), json!(column.get(index))));
                (name.clone(), Map::from_iter(fields).into())
            };
            let entries = Map::from_iter(part.names.iter().enumerate().map(entry));
            summary.with(&format!("{}s", part.kind), entries)
        })
    }
}
