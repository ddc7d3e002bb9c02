//! The file that `--report` names: checked before the work, and written after it.

use std::path::{Path, PathBuf};

use mercer_report::Report;

use crate::console::Console;
use crate::error::Error;
use crate::output;

#[derive(clap::Args)]
pub(crate) struct PageArgs {
    /// Write a page that explains the model: scores, mistakes, and which columns matter
    #[arg(long = "report", value_name = "FILE.html")]
    path: Option<PathBuf>,
}

impl PageArgs {
    pub(crate) fn is_wanted(&self) -> bool {
        self.path.is_some()
    }

    /// Refuses a page that cannot be written, or that would replace the model or one of `inputs`.
    pub(crate) fn check(&self, model: &Path, inputs: &[&Path]) -> Result<(), Error> {
        let Some(path) = &self.path else { return Ok(()) };
        let replaces =
            |other: &&Path| output::is_same_file(other, path) || place(other) == place(path);
        if output::is_stdout(path) {
            return Err(Error::Usage(
                "--report needs a file: standard output is for the scores".into(),
            ));
        } else if replaces(&model) || inputs.iter().any(replaces) {
            return Err(Error::in_file(
                path,
                "it is the model or an input; choose another with --report",
            ));
        }
        output::check(path, &[])
    }

    pub(crate) fn write(&self, report: &Report<'_>, console: &Console) -> Result<(), Error> {
        let Some(path) = &self.path else { return Ok(()) };
        let progress = console.progress("making the report");
        let page = report.html().map_err(|error| output::cannot_write(path, error))?;
        output::write(path, |sink| sink.write_all(page.as_bytes()))?;
        drop(progress);
        console.note(format_args!("report: {}", path.display()));
        Ok(())
    }
}

/// A file's name without its folders, which a page that is passed on has no need to tell.
pub(crate) fn name_of(path: &Path) -> String {
    mercer_io::name_of(path.file_name().map_or(path, Path::new))
}

/// Where a file is, or will be once it exists.
fn place(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name))
}
