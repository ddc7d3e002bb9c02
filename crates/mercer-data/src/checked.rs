/// Defines a struct that serde reads only if its `is_consistent` holds, so that nothing later has to
/// check. A private twin with the same fields does the reading.
#[macro_export]
macro_rules! checked_serde {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $model:ident $(<$($parameter:ident),*>)? {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(serde::Serialize)]
        $visibility struct $model $(<$($parameter),*>)? {
            $($(#[$field_attribute])* $field_visibility $field: $type,)*
        }

        impl<'de $($(, $parameter: serde::Deserialize<'de>)*)?> serde::Deserialize<'de> for $model$(<$($parameter),*>)? {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                // Some formats write a struct's name, so the twin's is the same.
                #[derive(serde::Deserialize)]
                struct $model $(<$($parameter),*>)? {
                    $($(#[$field_attribute])* $field: $type,)*
                }

                let $model { $($field),* } = serde::Deserialize::deserialize(deserializer)?;
                let model = Some(Self { $($field),* }).filter(Self::is_consistent);
                model.ok_or_else(|| serde::de::Error::custom("the parts of the model do not fit together"))
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde::de::value::{Error, SeqDeserializer};

    checked_serde! {
        struct Span {
            start: u8,
            end: u8,
        }
    }

    impl Span {
        fn is_consistent(&self) -> bool {
            self.start <= self.end
        }
    }

    #[test]
    fn deserialize_checks_when_it_is_called_by_name() {
        let read =
            |ends: [u8; 2]| Span::deserialize(SeqDeserializer::<_, Error>::new(ends.into_iter()));
        assert!(read([1, 2]).is_ok() && read([2, 1]).is_err());
    }
}
