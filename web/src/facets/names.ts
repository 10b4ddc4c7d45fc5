/** The fields that are counted with every search, and their titles in the panel. */
export const FACETS = {
  tag: "Tags",
  person: "People",
  country: "Countries",
  city: "Towns",
  creator: "Creators",
  camera: "Cameras",
  format: "Formats",
};
