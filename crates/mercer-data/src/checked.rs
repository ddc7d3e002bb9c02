/// Implements serde for a model that derives it with `remote = "Self"`, refusing one whose
/// `is_consistent` fails, so that nothing later has to check.
#[macro_export]
macro_rules! checked_serde {
    ($model:ident $(<$($parameter:ident),*>)?) => {
        impl$(<$($parameter: serde::Serialize),*>)? serde::Serialize for $model$(<$($parameter),*>)? {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de $($(, $parameter: serde::Deserialize<'de>)*)?> serde::Deserialize<'de> for $model$(<$($parameter),*>)? {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let model = Some(Self::deserialize(deserializer)?).filter(Self::is_consistent);
                model.ok_or_else(|| serde::de::Error::custom("the parts of the model do not fit together"))
            }
        }
    };
}
