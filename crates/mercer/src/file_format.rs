//! An output's name must not promise a format that it does not have.

use std::path::Path;

use crate::error::Error;

/// What the command can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileFormat {
    Model,
    Csv,
    Tsv,
    Json,
    Html,
    Npy,
}

/// The extensions of formats that it never writes, by family. Any that is not known, such as `.out`
/// or `.v2`, promises nothing.
const FOREIGN: [&str; 5] = [
    "onnx ort pmml pkl pickle joblib skops pt pth ckpt safetensors gguf h5 hdf5 keras pb tflite \
     mlmodel mlpackage ubj",
    "parquet pq parq arrow feather ipc orc avro xlsx xlsm xlsb xls ods npz mat rds rda rdata dta sav \
     sas7bdat nc zarr db sqlite sqlite3 duckdb sql msgpack",
    "jsonl ndjson xml yaml yml toml arff libsvm svmlight mps qps lp sol",
    "pdf doc docx odt pptx rtf md tex ipynb png jpg jpeg gif bmp tif tiff webp svg wav mp3 flac ogg",
    "gz tgz bz2 xz lzma lz4 zst zstd br zip 7z tar",
];

impl FileFormat {
    const ALL: [Self; 6] = [Self::Model, Self::Csv, Self::Tsv, Self::Json, Self::Html, Self::Npy];

    /// The usual one first.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Model => &["mercer"],
            Self::Csv => &["csv", "txt"],
            Self::Tsv => &["tsv", "tab", "txt"],
            Self::Json => &["json", "txt"],
            Self::Html => &["html", "htm"],
            Self::Npy => &["npy"],
        }
    }

    /// The first of the `offered` that the name of `path` allows.
    pub(crate) fn choose(path: &Path, offered: &[Self]) -> Result<Self, Error> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let has_it = |format: &Self| format.extensions().contains(&&*extension);
        let is_known = Self::ALL.iter().any(has_it)
            || FOREIGN.iter().flat_map(|family| family.split(' ')).any(|known| known == extension);
        offered.iter().copied().find(|format| has_it(format) || !is_known).ok_or_else(|| {
            let names = Vec::from_iter(offered.iter().map(|format| format.extensions()[0]));
            let flag = match offered {
                [Self::Json] => " under --json",
                _ if Self::Json.extensions()[0] == extension && offered.contains(&Self::Tsv) => {
                    " without --json"
                }
                _ => "",
            };
            let cause = format!("this output cannot be written as .{extension}{flag}");
            Error::Usage(format!("{}: {cause}; name it .{}", path.display(), names.join(" or .")))
        })
    }
}
