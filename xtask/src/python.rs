//! The Python interpreter that has the peers, and the scripts in `xtask/peers` that drive them.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::missing::Missing;
use crate::{setup, table, workspace};

pub(crate) const HOW_TO_GET_PEERS: &str =
    "pass --setup, or set MERCER_PYTHON to an interpreter with xtask/peers/requirements.txt";

const HOW_TO_GET_TORCH: &str = "pass --setup with micromamba on PATH, or set MERCER_TORCH to an \
    interpreter with torch, torchvision, timm and safetensors";

pub(crate) struct Python(PathBuf);

impl Python {
    /// The interpreter that `MERCER_PYTHON` names, or else the one that `--setup` makes.
    pub(crate) fn find(is_to_set_up: bool) -> Result<Option<Self>> {
        if is_to_set_up {
            setup::peers()?;
        }
        Self::named_or_own("MERCER_PYTHON", "peers")
    }

    /// PyTorch has an interpreter of its own, since its CPU build does not come from PyPI.
    pub(crate) fn with_torch() -> Result<Self> {
        let missing = || Missing(format!("there is no PyTorch: {HOW_TO_GET_TORCH}"));
        Ok(Self::named_or_own("MERCER_TORCH", "torch")?.ok_or_else(missing)?)
    }

    fn named_or_own(variable: &str, folder: &str) -> Result<Option<Self>> {
        let own = workspace::target()?.join(folder).join("bin/python");
        Ok(env::var_os(variable).map(PathBuf::from).or(own.exists().then_some(own)).map(Self))
    }

    pub(crate) fn script(&self, name: &str, threads: usize) -> Command {
        let mut command = Command::new(&self.0);
        command.arg(scripts().join(name));
        for pool in ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"] {
            command.env(pool, threads.to_string());
        }
        // These pin OpenBLAS to an older processor's kernels, which would slow a peer down.
        command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
        command
    }

    /// Checks that these are installed, and names them as the current table's peers.
    pub(crate) fn require(&self, packages: &[&str]) -> Result<()> {
        let versions: Vec<Option<String>> =
            workspace::json_from(self.script("versions.py", 1).args(packages))?;
        for (package, version) in packages.iter().zip(versions) {
            let missing = || Missing(format!("{} has no {package}", self.0.display()));
            table::peer(&format!("{package} {}", version.ok_or_else(missing)?));
        }
        Ok(())
    }
}

pub(crate) fn scripts() -> PathBuf {
    workspace::root().join("xtask/peers")
}

/// A folder that holds the Python package, with its module freshly built in xtask's own profile.
pub(crate) fn package() -> Result<TempDir> {
    workspace::build(&["--lib", "--package", "mercer-py"])?;
    let (folder, source) = (tempfile::tempdir()?, "crates/mercer-py/python/mercer");
    let package = folder.path().join("mercer");
    fs::create_dir(&package)?;
    for file in fs::read_dir(workspace::root().join(source))? {
        let file = file?;
        if file.path().extension().is_some_and(|extension| extension == "py") {
            fs::copy(file.path(), package.join(file.file_name()))?;
        }
    }
    let module = env::current_exe()?.with_file_name(format!("{DLL_PREFIX}mercer_py{DLL_SUFFIX}"));
    let name = if cfg!(windows) { "_mercer.pyd" } else { "_mercer.abi3.so" };
    fs::copy(&module, package.join(name)).with_context(|| module.display().to_string())?;
    Ok(folder)
}
