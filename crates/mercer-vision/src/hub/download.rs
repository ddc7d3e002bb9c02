//! One file's way into the cache. Nothing is kept unless all of it arrives.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use mercer_store::write_atomically;
use ring::digest::{Context, SHA256};
use ureq::Body;
use ureq::http::{Method, Response, Uri};

use super::request::{COMMIT, header, request};
use super::retry::{Outcome, Progress, Transient, retried};
use super::{Hub, is_name, is_on};

const MOST_BYTES: u64 = 8 << 30;

pub(super) fn fetch(hub: &Hub, repository: &str, file: &str, folder: &Path) -> Outcome<PathBuf> {
    let address =
        format!("{}/{repository}/resolve/main/{file}", hub.endpoint.trim_end_matches('/'));
    let address: Uri = address.parse().map_err(|_| "HF_ENDPOINT is not an address")?;
    let description = retried(hub, |_| request(hub, Method::HEAD, &address, 0))?;
    // These become names of files.
    let name = |key: &str| {
        let value = header(&description, key)?;
        Some(value.trim_start_matches("W/").trim_matches('"')).filter(|value| is_name(value))
    };
    let (Some(commit), Some(etag)) = (name(COMMIT), name("x-linked-etag").or(name("etag"))) else {
        return Err("the server does not answer as the hub does".into());
    };
    let own_length = header(&description, "content-length").filter(|_| description.status() == 200);
    let size = header(&description, "x-linked-size").or(own_length).and_then(|it| it.parse().ok());

    let snapshot = folder.join("snapshots").join(commit);
    for part in [&snapshot, &folder.join("blobs"), &folder.join("refs")] {
        fs::create_dir_all(part).map_err(|error| format!("{}: {error}", part.display()))?;
    }
    let blob = folder.join("blobs").join(etag);
    let is_new = !blob.is_file();
    if is_new {
        write_atomically(&blob, |sink| download(hub, &address, etag, size, sink))?;
    }
    let path = snapshot.join(file);
    // Another process may have got there first.
    place(&blob, etag, is_new, &path)
        .or_else(|error| if path.is_file() { Ok(()) } else { Err(error) })?;
    write_atomically(&folder.join("refs/main"), |sink| sink.write_all(commit.as_bytes()))?;
    Ok(path)
}

/// Links the blob into a snapshot. Without links a new blob is moved there, and an old one is
/// copied, since another snapshot may lead to it.
fn place(blob: &Path, etag: &str, is_new: bool, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    let link = |target: PathBuf| std::os::unix::fs::symlink(target, path).is_ok();
    #[cfg(not(unix))]
    let link = |_: PathBuf| false;
    if !is_on("HF_HUB_DISABLE_SYMLINKS") && link(Path::new("../../blobs").join(etag))
        || path.is_file()
    {
        Ok(())
    } else if is_new {
        fs::rename(blob, path)
    } else {
        write_atomically(path, |sink| io::copy(&mut fs::File::open(blob)?, sink).map(drop))
    }
}

/// Resumes where a connection breaks. `size` stands in where an answer does not give its length.
fn download(
    hub: &Hub,
    address: &Uri,
    etag: &str,
    size: Option<u64>,
    sink: &mut dyn Write,
) -> Outcome<()> {
    let mut digest = Context::new(&SHA256);
    retried(hub, |progress| {
        let response = request(hub, Method::GET, address, progress.received)?;
        let (start, total) = extent(&response).ok_or("the server's range cannot be read")?;
        let repeated = progress.received.checked_sub(start).ok_or("the server left out a part")?;
        progress.total = total.or(size);
        receive(hub, response.into_body(), repeated, progress, |bytes| {
            digest.update(bytes);
            sink.write_all(bytes)
        })
    })?;
    // A large file's tag is its SHA-256.
    let found: String = digest.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    if etag.len() == found.len() && etag != found {
        return Err("its checksum does not match".into());
    }
    Ok(())
}

/// Where in the file an answer starts, and the file's length. A server may ignore a range.
fn extent(response: &Response<Body>) -> Option<(u64, Option<u64>)> {
    if response.status() == 200 {
        return Some((0, response.body().content_length()));
    }
    let range = header(response, "content-range")?.strip_prefix("bytes ")?;
    Some((range.split_once('-')?.0.parse().ok()?, range.split_once('/')?.1.parse().ok()))
}

/// Keeps what follows the `repeated` bytes, which an earlier answer gave.
fn receive(
    hub: &Hub,
    body: Body,
    mut repeated: u64,
    progress: &mut Progress,
    mut keep: impl FnMut(&[u8]) -> io::Result<()>,
) -> Outcome<()> {
    let (mut source, mut chunk) = (body.into_reader(), vec![0; 1 << 16]);
    let cause = loop {
        progress.report(hub)?;
        let Progress { received, total } = *progress;
        if total.unwrap_or(0).max(received) > MOST_BYTES {
            return Err(format!("it is past the limit of {} GiB", MOST_BYTES >> 30).into());
        }
        match source.read(&mut chunk) {
            Ok(0) if total.is_none_or(|total| received >= total) => return Ok(()),
            Ok(0) => break io::ErrorKind::UnexpectedEof.into(),
            Ok(count) => {
                let old = repeated.min(count as u64);
                keep(&chunk[old as usize..count])?;
                repeated -= old;
                progress.received += count as u64 - old;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(_) if total == Some(received) => return Ok(()),
            Err(error) => break error,
        }
    };
    let cause = format!("it broke off after {} bytes ({cause})", progress.received);
    Err(Transient { cause, pause: None }.into())
}
