//! Linux keeps a file's access control list in an extended attribute, which is copied unread.

use std::fs::File;
use std::io;
use std::path::Path;

use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
use rustix::io::Errno;

const NAME: &str = "system.posix_acl_access";
/// The limit on any extended attribute.
const MOST_BYTES: usize = 64 << 10;

pub(super) fn read(path: &Path) -> Option<Vec<u8>> {
    let mut list = vec![0; MOST_BYTES];
    let length = getxattr(path, NAME, &mut list[..]).ok()?;
    Some(list[..length].to_vec())
}

/// None removes any that the file has inherited from its folder.
pub(super) fn write(file: &File, list: Option<&[u8]>) -> io::Result<()> {
    match list {
        Some(list) => Ok(fsetxattr(file, NAME, list, XattrFlags::empty())?),
        None => match fremovexattr(file, NAME) {
            Err(Errno::NODATA | Errno::NOTSUP) => Ok(()),
            result => Ok(result?),
        },
    }
}
