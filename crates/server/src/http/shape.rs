//! The JSON schema of what a route takes or gives. Only the test that writes the contracts has them.

pub(super) use build::{HasShape, Shape, shape_of};

#[cfg(test)]
mod build {
    pub(crate) use schemars::JsonSchema as HasShape;
    use schemars::{Schema, SchemaGenerator};

    pub(crate) type Shape = fn(&mut SchemaGenerator) -> Schema;

    pub(crate) fn shape_of<T: HasShape>() -> Shape {
        SchemaGenerator::subschema_for::<T>
    }
}

#[cfg(not(test))]
mod build {
    pub(crate) trait HasShape {}
    impl<T> HasShape for T {}

    pub(crate) struct Shape;

    pub(crate) fn shape_of<T: HasShape>() -> Shape {
        Shape
    }
}
