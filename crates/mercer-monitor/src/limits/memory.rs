//! The memory that this process may use: the machine's, unless Linux confines it to less.
//!
//! Docker, systemd and Slurm put a process in a control group, where the limit of every group above
//! it holds too. `/proc/self/cgroup` names its group in each hierarchy, and `/proc/self/mountinfo`
//! tells which part of that hierarchy is mounted where.

use std::fs;
use std::path::Path;

/// In bytes.
pub(super) fn usable() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    confinement(Path::new("/")).map_or(system.total_memory(), |it| it.min(system.total_memory()))
}

/// The least limit, on the system whose files are under `root`.
fn confinement(root: &Path) -> Option<u64> {
    let [groups, mounts, resources] =
        ["cgroup", "mountinfo", "limits"].map(|name| read(&root.join("proc/self").join(name)));
    let of_groups = mounts.lines().filter_map(|mount| limit_under(root, mount, &groups));
    // These two are what `ulimit -v` and `ulimit -d` set.
    let of_process = ["Max address space", "Max data size"].map(|name| value(&resources, name));
    of_groups.chain(of_process.into_iter().flatten()).min()
}

/// The least limit on the way up from the process's own group, if this line of `mountinfo` is that
/// of a hierarchy that controls memory.
fn limit_under(root: &Path, mount: &str, groups: &str) -> Option<u64> {
    let (place, kind) = mount.split_once(" - ")?;
    let controller = match kind.split(' ').collect::<Vec<_>>()[..] {
        // Version 2 has one hierarchy, whose list of controllers is empty.
        ["cgroup2", ..] => "",
        ["cgroup", _, options] if has(options, "memory") => "memory",
        _ => return None,
    };
    let own = groups.lines().find_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        has(controllers, controller).then_some(Path::new(group))
    })?;
    let mut fields = place.split(' ').skip(3).map(unescaped);
    let (top, mount_point) = (fields.next()?, fields.next()?);
    let folder = root.join(mount_point.trim_start_matches('/'));
    own.strip_prefix(top).ok()?.ancestors().filter_map(|group| limit_of(&folder.join(group))).min()
}

/// Where there is none, a file says `max` or holds a huge number.
fn limit_of(group: &Path) -> Option<u64> {
    const LIMITS: [(&str, &str); 4] = [
        ("memory.max", ""),
        // Past this, version 2 slows the process almost to a halt.
        ("memory.high", ""),
        ("memory.limit_in_bytes", ""),
        // Version 1 counts here the groups above the mounted part.
        ("memory.stat", "hierarchical_memory_limit"),
    ];
    LIMITS.iter().filter_map(|(file, name)| value(&read(&group.join(file)), name)).min()
}

/// The first number on the line that starts with `name`.
fn value(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

fn has(list: &str, item: &str) -> bool {
    list.split(',').any(|it| it == item)
}

/// `mountinfo` spells these four in octal.
fn unescaped(path: &str) -> String {
    path.replace(r"\040", " ").replace(r"\011", "\t").replace(r"\012", "\n").replace(r"\134", r"\")
}

/// Empty if the system has no such file.
fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

#[cfg(all(test, unix))]
mod tests {
    use std::{env, process};

    use super::*;

    const V1: &str = "39 36 0:35 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n\
        40 36 0:36 / /cg/memory rw shared:9 - cgroup cgroup rw,memory\n\
        46 36 0:42 / /cg/unified rw - cgroup2 cgroup2 rw\n";
    const V2: &str = "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n\
        30 22 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";
    const UNLIMITED: &str = "9223372036854771712\n";

    fn limit(name: &str, groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = env::temp_dir().join(format!("mercer-{name}-{}", process::id()));
        let own = [("proc/self/cgroup", groups), ("proc/self/mountinfo", mounts)];
        for (path, content) in own.iter().chain(files) {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), content).unwrap();
        }
        let limit = confinement(&root);
        fs::remove_dir_all(root).unwrap();
        limit
    }

    #[test]
    fn the_least_limit_above_a_nested_group_holds_in_version_2() {
        let files = [
            ("cg/slurm/memory.max", "9000\n"),
            ("cg/slurm/job/memory.max", "5000\n"),
            ("cg/slurm/job/task/memory.max", "max\n"),
            ("cg/slurm/other/memory.max", "1000\n"),
            ("cg/slurm/soft/memory.high", "2000\n"),
        ];
        assert_eq!(limit("v2", "0::/slurm/job/task\n", V2, &files), Some(5000));
        assert_eq!(limit("v2", "0::/slurm/soft\n", V2, &files), Some(2000));
        assert_eq!(limit("v2", "0::/\n", V2, &files), None);
    }

    #[test]
    fn version_1_is_read_in_the_hierarchy_that_controls_memory() {
        let files = [
            ("cg/memory/memory.limit_in_bytes", UNLIMITED),
            ("cg/memory/job/memory.limit_in_bytes", "5000\n"),
            ("cg/memory/job/task/memory.limit_in_bytes", UNLIMITED),
            ("cg/memory/other/memory.limit_in_bytes", "1000\n"),
        ];
        let groups = "5:cpuset:/other\n4:memory:/job/task\n0::/other\n";
        assert_eq!(limit("v1", groups, V1, &files), Some(5000));
    }

    #[test]
    fn a_container_that_mounts_only_its_own_group_sees_the_limits_above_and_below() {
        let mounts = r"40 36 0:36 /pod\134x2d1 /my\040cg ro - cgroup cgroup rw,cpu,memory";
        let files = [
            ("my cg/memory.limit_in_bytes", UNLIMITED),
            ("my cg/memory.stat", "cache 12\nhierarchical_memory_limit 7000\n"),
            ("my cg/inner/memory.limit_in_bytes", "3000\n"),
        ];
        assert_eq!(limit("pod", r"4:cpu,memory:/pod\x2d1", mounts, &files), Some(7000));
        assert_eq!(limit("pod", r"4:cpu,memory:/pod\x2d1/inner", mounts, &files), Some(3000));
    }

    #[test]
    fn a_soft_limit_on_the_address_space_holds() {
        let limits = "Max data size             unlimited            unlimited            bytes\n\
            Max stack size            100                  unlimited            bytes\n\
            Max address space         4000                 8000                 bytes\n";
        assert_eq!(limit("ulimit", "", "", &[("proc/self/limits", limits)]), Some(4000));
    }
}
