//! Downloads from a stand-in for the hub.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::ops::ControlFlow;
use std::process::Command;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{env, fs, thread};

use mercer_vision::Error;
use mercer_vision::hub::Hub;
use tempfile::TempDir;

use crate::assert_fails;
use crate::pretrained::offline;

/// The SHA-256 of "abc".
const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

/// Gives these answers in turn. Returns its address, and the requests as they come.
fn serve(answers: Vec<String>) -> (String, mpsc::Receiver<String>) {
    let (listener, (sender, requests)) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (answer, stream) in answers.into_iter().zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let _ = sender.send(head.join("\n"));
            let _ = stream.write_all(answer.as_bytes());
        }
    });
    (address, requests)
}

fn answer(status: u16, headers: &str, length: usize, body: &str) -> String {
    let first = format!("HTTP/1.1 {status} X\r\nconnection: close\r\n");
    format!("{first}{headers}content-length: {length}\r\n\r\n{body}")
}

fn described() -> String {
    format!("x-repo-commit: c0ffee\r\nx-linked-etag: \"{ABC}\"\r\n")
}

/// The answers to HEAD and to GET.
fn file(length: usize, body: &str) -> Vec<String> {
    vec![answer(200, &described(), length, ""), answer(200, "", length, body)]
}

/// The rest of a file of three bytes.
fn part(start: usize, body: &str) -> String {
    answer(206, &format!("content-range: bytes {start}-2/3\r\n"), 3 - start, body)
}

fn busy(status: u16) -> String {
    answer(status, "retry-after: 0\r\n", 0, "")
}

fn hub(endpoint: String, cache: &TempDir) -> Hub {
    Hub { endpoint, token: Some("secret".into()), is_offline: false, ..offline(cache.path()) }
}

fn file_count(cache: &TempDir) -> usize {
    let entries = walkdir::WalkDir::new(cache).into_iter().map(Result::unwrap);
    entries.filter(|entry| !entry.file_type().is_dir()).count()
}

#[test]
fn a_download_lands_in_the_usual_cache_and_the_token_stays_with_the_hub() {
    let (storage, stored) = serve(vec![answer(200, "etag: \"other\"\r\n", 3, "abc")]);
    let renamed = answer(307, "location: /moved\r\n", 0, "");
    let large = answer(302, &format!("{}location: {storage}/blob?key=1\r\n", described()), 0, "");
    let (endpoint, asked) = serve(vec![renamed.clone(), large.clone(), renamed, large]);
    let cache = TempDir::new().unwrap();
    let (hub, repository) = (hub(endpoint, &cache), cache.path().join("models--a--b"));
    let path = hub.get("a/b", "file").unwrap();
    assert_eq!(path, repository.join("snapshots/c0ffee/file"));
    assert_eq!(fs::read(&path).unwrap(), b"abc");
    assert_eq!(fs::read(repository.join("refs/main")).unwrap(), b"c0ffee");
    assert_eq!(repository.join("blobs").join(ABC).is_file(), cfg!(unix));

    let target = "/a/b/resolve/main/file";
    for (method, target) in
        [("HEAD", target), ("HEAD", "/moved"), ("GET", target), ("GET", "/moved")]
    {
        let (request, start) = (asked.recv().unwrap(), format!("{method} {target} "));
        assert!(request.starts_with(&start) && request.contains("Bearer secret"), "{request}");
    }
    let request = stored.recv().unwrap();
    assert!(request.starts_with("GET /blob?key=1 ") && !request.contains("secret"), "{request}");
    assert_eq!(Hub { is_offline: true, ..hub }.get("a/b", "file").unwrap(), path);
}

#[test]
fn a_broken_download_resumes_where_it_stopped() {
    let unmeasured = "HTTP/1.1 200 X\r\nconnection: close\r\n\r\na".to_owned();
    for (answers, starts) in [
        (vec![answer(200, "", 3, "a"), part(1, "b"), part(2, "c")], vec![1, 2]),
        // This server ignores ranges.
        (vec![answer(200, "", 3, "ab"), answer(200, "", 3, "abc")], vec![2]),
        (vec![unmeasured, busy(502), part(1, "bc")], vec![1, 1]),
    ] {
        let (endpoint, asked) = serve([vec![answer(200, &described(), 3, "")], answers].concat());
        let cache = TempDir::new().unwrap();
        assert_eq!(fs::read(hub(endpoint, &cache).get("a/b", "file").unwrap()).unwrap(), b"abc");
        let start = |request: String| {
            request.split_once("range: bytes=")?.1.split_once('-')?.0.parse().ok()
        };
        assert_eq!(asked.iter().filter_map(start).collect::<Vec<u8>>(), starts);
    }
}

#[test]
fn a_busy_server_is_asked_again_and_progress_renews_the_retries() {
    let refusals = [408, 429, 500, 502, 504].map(busy).to_vec();
    let answers = [
        vec![String::new(), busy(429), answer(200, &described(), 3, "")],
        refusals.clone(),
        vec![answer(200, "", 3, "a")],
        refusals,
        vec![part(1, "bc")],
    ];
    let cache = TempDir::new().unwrap();
    let path = hub(serve(answers.concat()).0, &cache).get("a/b", "file").unwrap();
    assert_eq!(fs::read(path).unwrap(), b"abc");
}

#[test]
fn a_pause_before_a_retry_can_be_cancelled() {
    let cache = TempDir::new().unwrap();
    let mut hub = hub(serve(vec![answer(429, "retry-after: 500\r\n", 0, "")]).0, &cache);
    hub.watcher = Some(Arc::new(|_, _| ControlFlow::Break(())));
    assert!(matches!(hub.get("a/b", "file"), Err(Error::Cancelled)));
}

#[test]
fn the_environment_places_the_cache_and_the_token_and_forbids_links() {
    // Variables cannot safely be set in a process with threads, so the test starts itself again.
    if env::var_os("MERCER_TEST_FOLDER").is_some() {
        Hub::from_environment().get("a/b", "file").unwrap();
        return;
    }
    let ((endpoint, asked), folder) = (serve(file(3, "abc")), TempDir::new().unwrap());
    fs::write(folder.path().join("key"), "made-up\n").unwrap();
    let mut child = Command::new(env::current_exe().unwrap());
    for name in
        ["HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "HF_HUB_CACHE", "HF_HUB_DISABLE_IMPLICIT_TOKEN"]
    {
        child.env_remove(name);
    }
    child
        .arg("the_environment_places_the_cache")
        .env("MERCER_TEST_FOLDER", folder.path())
        .env("HF_ENDPOINT", endpoint)
        .env("HF_HUB_OFFLINE", "0")
        .env("HF_HOME", folder.path().join("home"))
        .env("HF_TOKEN_PATH", "${MERCER_TEST_FOLDER}/key")
        .env("HUGGINGFACE_HUB_CACHE", folder.path().join("old"))
        .env("HF_HUB_DISABLE_SYMLINKS", "true");
    assert!(child.output().unwrap().status.success());
    let path = folder.path().join("old/models--a--b/snapshots/c0ffee/file");
    assert!(!path.is_symlink() && fs::read(path).unwrap() == b"abc");
    assert!(asked.recv().unwrap().contains("Bearer made-up"));
}

#[test]
fn a_failed_download_says_why_and_leaves_no_file() {
    let escaping = "x-repo-commit: ../..\r\netag: a\r\n";
    for (answers, cause) in [
        ([file(3, "ab"), vec![busy(503); 6]].concat(), "it broke off after 2 bytes"),
        ([file(3, "a"), vec![part(2, "c")]].concat(), "the server left out a part"),
        ([file(3, "a"), vec![part(1, "bd")]].concat(), "its checksum does not match"),
        (file(3, "abd"), "its checksum does not match"),
        (file(9 << 30, ""), "past the limit of 8 GiB"),
        ([vec![answer(404, "", 0, "")], file(3, "abc")].concat(), "404 Not Found; check the name"),
        ([vec![busy(503); 6], file(3, "abc")].concat(), "503 Service Unavailable"),
        (vec![answer(429, "retry-after: 3600\r\n", 0, "")], "try again in 3600 s"),
        (vec![answer(429, "ratelimit: \"api\";r=0;t=900\r\n", 0, "")], "try again in 900 s"),
        (vec![answer(200, "", 7, "")], "does not answer as the hub does"),
        (vec![answer(200, escaping, 1, "")], "does not answer as the hub"),
        (vec![answer(302, "location: /again\r\n", 0, ""); 9], "too many redirects"),
        (vec![String::new()], "127.0.0.1"),
    ] {
        let cache = TempDir::new().unwrap();
        let message = hub(serve(answers).0, &cache).get("a/b", "file").unwrap_err().to_string();
        assert!(message.starts_with("cannot download file of a/b: "), "{message}");
        assert!(message.contains(cause), "{message}");
        assert_eq!(file_count(&cache), 0, "{cause}");
    }
}

#[test]
fn a_silent_server_times_out() {
    let (listener, cache) = (TcpListener::bind("127.0.0.1:0").unwrap(), TempDir::new().unwrap());
    let hub = hub(format!("http://{}", listener.local_addr().unwrap()), &cache);
    let impatient = Hub { timeout: Duration::from_millis(100), ..hub };
    assert_fails(impatient.get("a/b", "file"), "timeout");
}

#[test]
fn a_cancelled_download_leaves_no_file() {
    let cache = TempDir::new().unwrap();
    let mut hub = hub(serve(file(3, "abc")).0, &cache);
    let stop = |done, _| if done > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    hub.watcher = Some(Arc::new(stop));
    assert!(matches!(hub.get("a/b", "file"), Err(Error::Cancelled)));
    assert_eq!(file_count(&cache), 0);
}
