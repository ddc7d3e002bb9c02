//! The pages whose Rust examples run as tests. They are here because a published crate holds
//! nothing from outside its own folder.

#[cfg(doctest)]
#[doc = include_str!("convex.md")]
mod convex {}

#[cfg(doctest)]
#[doc = include_str!("descent.md")]
mod descent {}

#[cfg(doctest)]
#[doc = include_str!("networks.md")]
mod networks {}

#[cfg(doctest)]
#[doc = include_str!("qp.md")]
mod qp {}

#[cfg(doctest)]
#[doc = include_str!("vision.md")]
mod vision {}
