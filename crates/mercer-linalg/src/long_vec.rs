//! For `#[serde(with)]` on a long `Vec` of numbers. The format is the usual one, but its loop is
//! compiled once, for speed, whatever the crate that saves or loads is optimised for.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Writes the numbers.
#[inline(never)]
pub fn serialize<S: Serializer, T: Serialize>(all: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    all.serialize(serializer)
}

/// Reads them.
#[inline(never)]
pub fn deserialize<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    Vec::deserialize(deserializer)
}
