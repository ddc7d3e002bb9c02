use proptest::collection::{btree_map, vec};
use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL};
use proptest::prelude::*;

use crate::{entries, file, read};

proptest! {
    #[test]
    fn printed_rows_come_back_bit_for_bit(
        rows in vec(btree_map(0..4_000_000_000usize, POSITIVE | NEGATIVE | NORMAL | SUBNORMAL, 0..6), 1..6),
    ) {
        let mut text = String::new();
        for row in &rows {
            text += "\nlabel";
            text.extend(row.iter().rev().map(|(index, value)| format!(" {index}:{value:?}")));
        }
        let expected: Vec<Vec<_>> = rows.into_iter().map(|row| row.into_iter().collect()).collect();
        prop_assert_eq!(entries(&read(text)), expected);
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "([-+.,:# \t\r\n0-9eé]|qid:|nan|1:1){0,30}") {
        let _ = mercer_io::read_from(text.as_bytes(), "data");
    }

    #[test]
    fn no_damage_makes_the_reader_panic(
        name in prop::sample::select(&["fortran.npy", "names.npy", "rows.zstd", "rows.xz", "rows.bzip2"]),
        changes in vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut bytes = std::fs::read(file(name)).unwrap();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        let _ = mercer_io::read_from(&bytes[..], "data");
        let _ = mercer_io::read_labels_from(&bytes[..], "labels");
    }
}
