//! The types that an array's elements can have, and their values.

use half::f16;
use mercer_linalg::Element;

use crate::error::excerpt;
use crate::{Cause, MAX_LABEL_BYTES};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Unsigned,
    Signed,
    Float,
    /// UTF-8, padded with zeros.
    Bytes,
    /// UTF-32, padded with zeros.
    Unicode,
}

#[derive(Clone, Copy)]
pub(super) struct ElementType {
    pub(super) kind: Kind,
    pub(super) size: usize,
    pub(super) big_endian: bool,
}

impl ElementType {
    pub(super) fn new(kind: Kind, size: usize, big_endian: bool) -> Option<Self> {
        let exists = match kind {
            Kind::Unsigned | Kind::Signed => matches!(size, 1 | 2 | 4 | 8),
            Kind::Float => matches!(size, 2 | 4 | 8),
            Kind::Bytes | Kind::Unicode => (1..=4 * MAX_LABEL_BYTES).contains(&size),
        };
        exists.then_some(Self { kind, size, big_endian })
    }

    /// Whether `f32` holds every value exactly.
    pub(super) fn fits_f32(self) -> bool {
        self.size <= 2 || (self.kind, self.size) == (Kind::Float, 4)
    }

    /// Appends the numbers in `bytes`. Text has none.
    pub(super) fn decode<T: Element>(self, bytes: &[u8], values: &mut Vec<T>) {
        macro_rules! decode {
            ($type:ty, $widen:expr) => {
                values.extend(bytes.as_chunks().0.iter().map(|&bytes| {
                    T::from_f64($widen(match self.big_endian {
                        true => <$type>::from_be_bytes(bytes),
                        false => <$type>::from_le_bytes(bytes),
                    }))
                }))
            };
        }
        match (self.kind, self.size) {
            (Kind::Unsigned, 1) => decode!(u8, f64::from),
            (Kind::Unsigned, 2) => decode!(u16, f64::from),
            (Kind::Unsigned, 4) => decode!(u32, f64::from),
            (Kind::Unsigned, _) => decode!(u64, |value| value as f64),
            (Kind::Signed, 1) => decode!(i8, f64::from),
            (Kind::Signed, 2) => decode!(i16, f64::from),
            (Kind::Signed, 4) => decode!(i32, f64::from),
            (Kind::Signed, _) => decode!(i64, |value| value as f64),
            (Kind::Float, 2) => decode!(f16, f64::from),
            (Kind::Float, 4) => decode!(f32, f64::from),
            (Kind::Float, _) => decode!(f64, f64::from),
            (Kind::Bytes | Kind::Unicode, _) => {}
        }
    }

    /// One element as a label.
    pub(super) fn to_text(self, bytes: &[u8]) -> Result<String, Cause> {
        let text = match self.kind {
            Kind::Bytes => String::from_utf8(bytes.into()).ok(),
            Kind::Unicode => {
                let point = if self.big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
                bytes.as_chunks().0.iter().map(|&bytes| char::from_u32(point(bytes))).collect()
            }
            _ => return self.number_to_text(bytes),
        };
        match text.as_deref().map(|text| text.trim_end_matches('\0')) {
            Some(text) if !text.is_empty() && !text.contains(char::is_control) => Ok(text.into()),
            Some(text) => Err(Cause::LabelNotText(excerpt(text.as_bytes()))),
            None => Err(Cause::LabelNotText(excerpt(bytes))),
        }
    }

    fn number_to_text(self, bytes: &[u8]) -> Result<String, Cause> {
        let mut values = Vec::<f64>::with_capacity(1);
        self.decode(bytes, &mut values);
        match values[0] {
            value if !value.is_finite() => Err(Cause::NotFinite(value.to_string())),
            value if self.kind != Kind::Float && value.abs() >= 2f64.powi(53) => {
                Err(Cause::HugeLabel)
            }
            value => Ok(value.to_string()),
        }
    }
}
