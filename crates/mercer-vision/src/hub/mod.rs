//! Files from the Hugging Face hub, kept in the cache that its own clients use:
//!
//! ```text
//! models--OWNER--NAME/refs/main                 the commit
//!                     snapshots/COMMIT/FILE     a link to the blob
//!                     blobs/ETAG                the content
//! ```

#[cfg(feature = "hub")]
mod download;
#[cfg(feature = "hub")]
mod request;
#[cfg(feature = "hub")]
mod retry;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use crate::Error;

/// Is told the bytes of a download so far, and in all if that is known. `Break` cancels it.
pub type Watcher = Arc<dyn Fn(u64, Option<u64>) -> ControlFlow<()> + Send + Sync>;

/// Where the hub and its cache are.
#[derive(Clone)]
pub struct Hub {
    /// Its address.
    pub endpoint: String,
    /// The folder that holds the repositories.
    pub cache: PathBuf,
    /// Sent to the endpoint's own host, and to no other.
    pub token: Option<String>,
    /// Whether to use only the cache.
    pub is_offline: bool,
    /// The longest wait for a connection or for more data, and before a retry unless the server
    /// asks for longer.
    pub timeout: Duration,
    /// Who watches a download.
    pub watcher: Option<Watcher>,
}

impl Hub {
    /// From the variables that huggingface_hub reads, such as `HF_HOME` and `HF_TOKEN`, with the
    /// token that `hf auth login` saved if none is set.
    pub fn from_environment() -> Self {
        let user = env::home_dir().unwrap_or_default();
        let path = |name| {
            let value = env::var_os(name).filter(|value| !value.is_empty())?;
            Some(expanded(value.as_ref(), &user))
        };
        let caches = path("XDG_CACHE_HOME").unwrap_or_else(|| user.join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let cache = path("HF_HUB_CACHE").or_else(|| path("HUGGINGFACE_HUB_CACHE"));
        let token_path = path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"));
        let token = text("HF_TOKEN")
            .or_else(|| text("HUGGING_FACE_HUB_TOKEN"))
            .or_else(|| fs::read_to_string(token_path).ok());
        let offline = text("HF_HUB_OFFLINE").map_or("TRANSFORMERS_OFFLINE", |_| "HF_HUB_OFFLINE");
        let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|it| it.parse::<u32>().ok());
        Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
            cache: cache.unwrap_or_else(|| home.join("hub")),
            token: token
                .map(|token| token.trim().to_owned())
                .filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            is_offline: is_on(offline),
            timeout: Duration::from_secs(seconds.filter(|&it| it > 0).unwrap_or(30).into()),
            watcher: None,
        }
    }

    /// The path of a file on a repository's main branch. One that the cache has is used as it is,
    /// with no request.
    pub fn get(&self, repository: &str, file: &str) -> Result<PathBuf, Error> {
        let failure =
            |cause| Error::Download { repository: repository.into(), file: file.into(), cause };
        if !(is_repository(repository) && is_name(file)) {
            return Err(failure("that is not a name on the hub".into()));
        }
        let folder = self.cache.join(format!("models--{}", repository.replace('/', "--")));
        let commit = fs::read_to_string(folder.join("refs/main")).unwrap_or_default();
        let cached = folder.join("snapshots").join(commit.trim()).join(file);
        if cached.is_file() {
            return Ok(cached);
        } else if self.is_offline {
            return Err(failure(format!(
                "it is not in {}, and HF_HUB_OFFLINE is set, or TRANSFORMERS_OFFLINE",
                self.cache.display()
            )));
        }
        #[cfg(feature = "hub")]
        return download::fetch(self, repository, file, &folder).map_err(|cause| {
            cause.downcast::<Error>().map_or_else(|cause| failure(cause.to_string()), |own| *own)
        });
        #[cfg(not(feature = "hub"))]
        Err(failure("this program was built without the `hub` feature".into()))
    }
}

fn text(variable: &str) -> Option<String> {
    env::var(variable).ok().filter(|value| !value.is_empty())
}

fn is_on(variable: &str) -> bool {
    text(variable).is_some_and(|it| ["1", "ON", "YES", "TRUE"].contains(&&*it.to_uppercase()))
}

/// With the user's folder for a first `~`, and its value for a part that is `$NAME` or `${NAME}`.
fn expanded(path: &Path, user: &Path) -> PathBuf {
    let path = path.strip_prefix("~").map_or(path.into(), |rest| user.join(rest));
    let value = |part: &str| env::var_os(part.strip_prefix('$')?.trim_matches(['{', '}']));
    path.iter().map(|part| part.to_str().and_then(value).unwrap_or(part.into())).collect()
}

/// Whether it has the form OWNER/NAME.
pub(crate) fn is_repository(text: &str) -> bool {
    text.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name))
}

/// Whether it is safe as one part of a path and of an address.
fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}
