import { TourButton } from "../tour/Tour";
import { IconButton } from "../ui/IconButton";

const EXAMPLES = {
  "dog on a beach tag:holiday": "Words and a filter together",
  'title:"old harbour"': "A phrase in one field",
  "name:DSC*": "The start of a word",
  "date:2019..2021": "A range; also 2019-05 or 1890s",
  "rating>=4 size<2MB": "Comparisons",
  "near:Basel,10km": "Around a town, or a latitude and longitude",
  "NOT album:*": "Pictures that are in no album",
  "has:gps": "Pictures that have a field",
  "(tag:cat OR tag:dog) NOT folder:work": "AND, OR, NOT and brackets",
};

export function FilterHelp() {
  return (
    <>
      <IconButton icon="help" label="How to search" popovertarget="filter-help" />
      <section id="filter-help" class="popover filter-help" popover="auto">
        <h2>How to search</h2>
        <p class="muted">
          Describe what a picture shows, in your own language, or drop or paste a picture like it.
          Filters narrow the results.
        </p>
        <dl>
          {Object.entries(EXAMPLES).map(([example, meaning]) => (
            <div key={example}>
              <dt>
                <code>{example}</code>
              </dt>
              <dd class="muted">{meaning}</dd>
            </div>
          ))}
        </dl>
        <TourButton closes="filter-help" />
      </section>
    </>
  );
}
