//! Permissions and links.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use mercer_store::{Output, Refusal, Writer, write_atomically};

/// Gives paths in a new folder, which lasts as long as it does.
fn folder() -> impl Fn(&str) -> PathBuf {
    let folder = tempfile::tempdir().unwrap();
    move |name| folder.path().join(name)
}

fn file(path: PathBuf, mode: u32) -> PathBuf {
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
    path
}

/// The mode and the group.
fn access(path: &Path) -> (u32, u32) {
    let metadata = path.metadata().unwrap();
    (metadata.mode() & 0o777, metadata.gid())
}

/// What the umask leaves.
fn usual_mode(folder: &Path) -> u32 {
    fs::write(folder.join("usual"), "").unwrap();
    access(&folder.join("usual")).0
}

fn write(path: &Path, inputs: &[&Path]) -> (u32, u32) {
    Output::new(path, inputs).unwrap().write(|sink| sink.write_all(b"new")).unwrap();
    access(path)
}

/// Gives a file to another group, if the user has one.
fn regroup(path: &Path) -> Option<u32> {
    let groups = String::from_utf8(Command::new("id").arg("-G").output().unwrap().stdout).unwrap();
    let groups = groups.split_whitespace().map(|group| group.parse().unwrap()).chain([4321]);
    let own = access(path).1;
    groups.filter(|&group| group != own).find(|&group| chown(path, None, Some(group)).is_ok())
}

#[test]
fn a_new_file_is_no_more_readable_than_any_of_its_inputs() {
    let at = folder();
    let (usual, public) = (usual_mode(&at("")), file(at("public"), 0o444));
    for (mode, allowed) in [(0o644, 0o666), (0o640, 0o640), (0o604, 0o600), (0o400, 0o600)] {
        let data = file(at(&format!("data{mode}")), mode);
        assert_eq!(write(&at(&format!("model{mode}")), &[&public, &data]).0, usual & allowed);
    }
}

#[test]
fn a_new_file_takes_the_group_that_can_read_its_inputs_unless_there_are_two() {
    let at = folder();
    let (theirs, ours) = (file(at("theirs"), 0o640), file(at("ours"), 0o640));
    let Some(group) = regroup(&theirs) else { return };
    assert_eq!(write(&at("one"), &[&theirs]), (usual_mode(&at("")) & 0o640, group));
    assert_eq!(write(&at("two"), &[&theirs, &ours]).0, 0o600);
}

#[test]
fn a_closed_folder_counts_for_an_output_that_leaves_it() {
    let at = folder();
    fs::create_dir(at("closed")).unwrap();
    fs::set_permissions(at("closed"), Permissions::from_mode(0o700)).unwrap();
    symlink(file(at("closed/data"), 0o644), at("link")).unwrap();
    assert_eq!(write(&at("model"), &[&at("link")]).0, 0o600);
    assert_eq!(write(&at("closed/model"), &[&at("link")]).0, usual_mode(&at("")));
}

#[test]
fn a_folder_of_parts_is_as_private_as_any_part() {
    let at = folder();
    fs::create_dir_all(at("parts/year=1")).unwrap();
    file(at("parts/.hidden"), 0o600);
    assert_eq!(write(&at("before"), &[&at("parts")]).0, usual_mode(&at("")));
    file(at("parts/year=1/part"), 0o600);
    assert_eq!(write(&at("after"), &[&at("parts")]).0, 0o600);
}

#[test]
fn a_replaced_file_and_its_substitute_keep_its_mode_and_group() {
    let at = folder();
    let (model, partial) = (file(at("model"), 0o660), file(at("partial"), 0o666));
    regroup(&model);
    let before = access(&model);
    assert_eq!(write(&model, &[&file(at("data"), 0o600)]), before);

    let save = |path: &Path| {
        assert_eq!(access(path), before, "the draft is never more open than the result");
        write_atomically(path, |sink| sink.write_all(b"half"))
    };
    Output::new(&partial, &[]).unwrap().in_place_of(&model).save(save).unwrap();
    assert_eq!((access(&partial), fs::read(&partial).unwrap()), (before, b"half".into()));
    assert_eq!(at("").read_dir().unwrap().count(), 3);
}

/// Under an ACL, mode 640 need not let the file's group read it.
#[cfg(target_os = "linux")]
#[test]
fn an_access_control_list_goes_with_the_mode() {
    use rustix::fs::{XattrFlags, getxattr, setxattr};

    // Version 2, and entries of a tag, rights and an ID: user::rw user:4321:r group:: mask::r other::
    let entry = |(tag, rights, id): (u32, u32, u32)| [tag | (rights << 16), id];
    let entries = [(1, 6, !0), (2, 4, 4321), (4, 0, !0), (16, 4, !0), (32, 0, !0)].map(entry);
    let list = [2].iter().chain(entries.as_flattened()).flat_map(|word| word.to_le_bytes());
    let list = Vec::from_iter(list);
    let set = |path: &Path, kind| {
        setxattr(path, format!("system.posix_acl_{kind}"), &list, XattrFlags::empty())
    };
    let get = |path: &Path| {
        let mut found = [0; 100];
        let length = getxattr(path, "system.posix_acl_access", &mut found).ok()?;
        Some(found[..length].to_vec())
    };

    let at = folder();
    let (data, plain) = (file(at("data"), 0o600), file(at("plain"), 0o640));
    if set(&data, "access").is_err() || usual_mode(&at("")) & 0o040 == 0 {
        return;
    }
    write(&at("model"), &[&data]);
    write(&data, &[]);
    assert_eq!([get(&at("model")), get(&data)], [Some(list.clone()), Some(list.clone())]);

    set(&at(""), "default").unwrap();
    write(&plain, &[]);
    assert_eq!(get(&plain), None);
}

#[test]
fn saving_follows_a_link_and_keeps_permissions() {
    let at = folder();
    symlink(file(at("target"), 0o640), at("link")).unwrap();
    Writer::new().add(crate::NAME, &"hi").save(at("link")).unwrap();
    assert_eq!((fs::read(at("target")).unwrap(), access(&at("target")).0), (crate::file(), 0o640));
}

#[test]
fn a_link_is_followed_to_a_target_that_is_yet_to_exist() {
    let at = folder();
    fs::create_dir(at("runs")).unwrap();
    let links =
        [("latest", "runs/last"), ("runs/last", "7"), ("lost", "absent/7"), ("loop", "loop")];
    for (link, target) in links {
        symlink(target, at(link)).unwrap();
    }
    write(&at("latest"), &[]);
    assert!(at("latest").is_symlink() && at("runs/last").is_symlink());
    assert_eq!(fs::read(at("runs/7")).unwrap(), b"new");
    assert!(Output::new(&at("lost"), &[]).is_err() && Output::new(&at("loop"), &[]).is_err());
}

#[test]
fn an_input_is_refused_under_any_name() {
    let at = folder();
    let data = file(at("data"), 0o600);
    symlink(&data, at("soft")).unwrap();
    fs::hard_link(&data, at("hard")).unwrap();
    for name in ["./data", "soft", "hard"] {
        assert!(matches!(Output::new(&at(name), &[&data]), Err(Refusal::IsInput)), "{name}");
    }
}
