import { address } from "../api/client";
import { Section } from "../facets/Section";
import { number } from "../ui/format";
import { Icon } from "../ui/Icon";
import { openSheet } from "../ui/overlays";
import { albums, routeOfAlbum } from "./albumState";
import { EditAlbum } from "./EditAlbum";
import type { Album } from "./requests";
import { ShelfRow } from "./ShelfRow";

export function Albums() {
  if (!albums.value?.length) return null;
  return (
    <Section title="Albums">
      <ul>
        {albums.value.map((album) => (
          <ShelfRow
            key={album.id}
            name={album.name}
            to={routeOfAlbum(album)}
            emblem={<Cover album={album} />}
            count={number(album.count)}
            onEdit={() => openSheet(<EditAlbum album={album} />)}
          />
        ))}
      </ul>
    </Section>
  );
}

export function Cover({ album: { cover } }: { album: Album }) {
  return (
    <span class="cover">
      {cover ? (
        <img src={address.preview({ id: cover })} alt="" loading="lazy" />
      ) : (
        <Icon name="album" />
      )}
    </span>
  );
}
