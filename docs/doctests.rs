//! The pages whose Rust examples run as tests. They are here because a published crate holds
//! nothing from outside its own folder.

#[cfg(doctest)]
#[doc = include_str!("rust/convex.md")]
mod convex {}

#[cfg(doctest)]
#[doc = include_str!("rust/descent.md")]
mod descent {}

#[cfg(doctest)]
#[doc = include_str!("rust/networks.md")]
mod networks {}

#[cfg(doctest)]
#[doc = include_str!("rust/qp.md")]
mod qp {}

#[cfg(doctest)]
#[doc = include_str!("command/images.md")]
mod vision {}
