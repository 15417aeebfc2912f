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
