"""The pretrained models, by their names on the Hugging Face hub."""

SIGLIP = "google/siglip2-base-patch16-224"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
BLIP = "Salesforce/blip-vqa-base"
SMOLVLM = "HuggingFaceTB/SmolVLM-500M-Instruct"
OWLVIT = "google/owlvit-base-patch32"

USES = {
    SIGLIP: "photo search",
    MINILM: "questions and captions",
    BLIP: "first look",
    SMOLVLM: "second opinion",
    OWLVIT: "object detection",
}

# The commits that the shipped weights and the figures in docs/ were made with.
REVISIONS = {
    SIGLIP: "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    MINILM: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    BLIP: "787b3d35d57e49572baabd22884b3d5a05acf072",
    SMOLVLM: "753c1752602b5e739af7a7fa6947a635051897a3",
    OWLVIT: "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
}
