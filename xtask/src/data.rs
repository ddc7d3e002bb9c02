//! The public data sets, in the folder that `MERCER_DATA` names.

use std::env;
use std::ops::Range;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use mercer_linalg::Matrix;
use tempfile::TempDir;

use crate::missing::{Missing, existing};
use crate::rows::{Rows, Split};
use crate::workspace;

/// Where Debian's `dataset-fashion-mnist` puts its files.
const DEBIAN_FASHION_MNIST: &str = "/usr/share/datasets/fashion-mnist";

#[derive(Clone)]
pub(crate) struct Data(PathBuf);

impl Data {
    /// The folder that `MERCER_DATA` names, or else the one that `bench --setup` fills.
    pub(crate) fn find() -> Result<Self> {
        Self::named()?.map_or_else(|| packaged().map(Self), Ok)
    }

    /// None where `MERCER_DATA` is not set.
    pub(crate) fn named() -> Result<Option<Self>> {
        let Some(folder) = env::var_os("MERCER_DATA").filter(|folder| !folder.is_empty()) else {
            return Ok(None);
        };
        let folder = path::absolute(folder)?;
        ensure!(folder.is_dir(), "MERCER_DATA names {}, which is no folder", folder.display());
        Ok(Some(Self(folder)))
    }

    /// `svm/NAME`, plain or compressed.
    pub(crate) fn svm_file(&self, name: &str) -> Result<PathBuf> {
        let folder = self.0.join("svm");
        let candidates = ["", ".xz", ".bz2"].map(|ending| folder.join(format!("{name}{ending}")));
        existing(candidates.into_iter().find(|path| path.exists()).unwrap_or(folder.join(name)))
    }

    /// A set with no test file is tested on its training rows.
    pub(crate) fn svm(&self, name: &str) -> Result<Split> {
        let train = read_libsvm(&self.svm_file(name)?)?;
        let test = match self.svm_file(&format!("{name}.t")) {
            Ok(path) => read_libsvm(&path)?,
            Err(_) => train.clone(),
        };
        Ok(Split { train, test })
    }

    pub(crate) fn table_file(&self, name: &str) -> PathBuf {
        self.0.join("tables").join(name)
    }

    /// `part` is `train` or `test`.
    pub(crate) fn suite_file(&self, name: &str, part: &str) -> Result<PathBuf> {
        existing(self.0.join(format!("table-suite/{name}.{part}.csv.xz")))
    }

    pub(crate) fn captions_folder(&self) -> PathBuf {
        self.0.join("captions")
    }

    pub(crate) fn ratings_file(&self, name: &str) -> PathBuf {
        self.0.join("ratings").join(name)
    }

    pub(crate) fn shakespeare_file(&self) -> PathBuf {
        self.0.join("text/tinyshakespeare.txt.xz")
    }

    pub(crate) fn qp_folder(&self) -> PathBuf {
        self.0.join("qp")
    }

    /// A scratch folder with the content of this `.tar.xz`.
    pub(crate) fn unpack(&self, archive: &str) -> Result<TempDir> {
        let (archive, folder) = (existing(self.0.join(archive))?, TempDir::new()?);
        workspace::run(Command::new("tar").arg("-xf").arg(archive).arg("-C").arg(folder.path()))?;
        Ok(folder)
    }

    pub(crate) fn fashion_mnist(&self) -> Result<FashionMnist> {
        let [named, own] = [&self.0, &packaged()?].map(|folder| folder.join("fashion-mnist"));
        let found = [named, own, DEBIAN_FASHION_MNIST.into()].into_iter().find(|it| it.is_dir());
        let how = "`bench --setup` gets it from Debian's dataset-fashion-mnist";
        let folder = found.ok_or(Missing(format!("there is no Fashion-MNIST: {how}")))?;
        let files = |part| Images {
            images: folder.join(format!("{part}-images-idx3-ubyte.gz")),
            labels: folder.join(format!("{part}-labels-idx1-ubyte.gz")),
        };
        Ok(FashionMnist { train: files("train"), test: files("t10k") })
    }
}

/// Where `bench --setup` puts the sets that come in packages.
pub(crate) fn packaged() -> Result<PathBuf> {
    Ok(workspace::target()?.join("data"))
}

/// UCI Letter Recognition, split as its authors did.
pub(crate) fn letter() -> Result<Split> {
    let path = packaged()?.join("letter");
    ensure!(path.exists(), Missing("--setup gets it from Debian's r-cran-mlbench".into()));
    let all = read_libsvm(&path)?;
    let part = |rows: Range<usize>| all.select(&Vec::from_iter(rows));
    Ok(Split { train: part(0..16_000), test: part(16_000..all.len()) })
}

pub(crate) fn read_libsvm(path: &Path) -> Result<Rows> {
    let dataset = mercer_io::read(path)?;
    let labels = dataset.labels.with_context(|| format!("{} has no labels", path.display()))?;
    Ok(Rows { x: dataset.features, y: labels.numbers()? })
}

#[derive(Clone)]
pub(crate) struct FashionMnist {
    pub(crate) train: Images,
    pub(crate) test: Images,
}

impl FashionMnist {
    /// The first `rows` training images, and all the test images.
    pub(crate) fn read(&self, rows: usize) -> Result<Split> {
        Ok(Split { train: self.train.read(rows)?, test: self.test.read(usize::MAX)? })
    }
}

#[derive(Clone)]
pub(crate) struct Images {
    pub(crate) images: PathBuf,
    pub(crate) labels: PathBuf,
}

impl Images {
    /// Pixels over 255 as `f32`, so that solvers of either precision get the very same numbers.
    fn read(&self, most_rows: usize) -> Result<Rows> {
        let bytes = mercer_io::read(&self.images)?.features;
        let mut y = mercer_io::read_labels(&self.labels)?.numbers()?;
        y.truncate(most_rows);
        let rows = (0..y.len()).flat_map(|row| bytes.view().row(row).entries());
        let pixels = rows.map(|(_, byte)| byte as f32 / 255.0).collect();
        Ok(Rows { x: Matrix::dense(pixels, y.len(), bytes.view().cols())?, y })
    }
}
