from findsight import Example
from findsight.descriptors.keypoints import fitting, gradients, pairing, scale_space
from findsight.descriptors.patch_kernels import closest_patches
from findsight.descriptors.registry import descriptor_named
from findsight.encoders.siglip import MODEL_ID
from findsight.ingest.rehearsal import rehearse
from findsight.store.scan_kernel import scan
from tests.support import blotches

KEYPOINTS = scale_space._extrema, gradients.describe, pairing._find_nearest, fitting._best_transform


def test_after_a_rehearsal_a_region_search_has_none_of_these_kernels_to_compile(shapes):
    def compiled():
        return [len(kernel.signatures) for kernel in (*KEYPOINTS, closest_patches, scan)]

    rehearse([descriptor_named("instance").layout(MODEL_ID)])
    rehearsed = compiled()
    assert shapes.search(Example(blotches(1), box=(10, 10, 50, 50)))
    assert all(rehearsed)
    assert compiled() == rehearsed
