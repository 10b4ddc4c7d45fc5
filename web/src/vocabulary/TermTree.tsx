import { isChosen, replaceFilter } from "../browsing/filters";
import { TreeRows } from "../browsing/TreeRows";
import { Section } from "../facets/Section";
import { Failure } from "../ui/messages";
import type { Term } from "./requests";
import { useTermTree } from "./tree";

interface Props {
  tree: ReturnType<typeof useTermTree>;
  isChosen: (term: Term) => boolean;
  onChoose: (term: Term) => void;
}

export function TermTree({ tree, isChosen, onChoose }: Props) {
  const { rows, loading, fold, showMore } = tree;
  return (
    <>
      <TreeRows
        label="Terms"
        rows={rows}
        chosen={rows.find(({ term }) => term && isChosen(term))?.branch?.id}
        holder={undefined}
        onActivate={(row) => (row.term ? onChoose(row.term) : showMore(row))}
        onFold={fold}
      />
      <Failure of={loading} />
    </>
  );
}

/** In the left panel: the terms that the library's pictures have. */
export function TermsInUse() {
  const tree = useTermTree(true);
  if (!tree.rows.length) return null;
  const choose = ({ where }: Term) =>
    replaceFilter((filter) => filter.startsWith("term:"), isChosen(where) ? null : where);
  return (
    <Section title="Vocabulary">
      <TermTree tree={tree} isChosen={({ where }) => isChosen(where)} onChoose={choose} />
    </Section>
  );
}
