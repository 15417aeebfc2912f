"""The pretrained models, by their names on the Hugging Face hub."""

SIGLIP = "google/siglip2-base-patch16-224"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
BLIP = "Salesforce/blip-vqa-base"
SMOLVLM = "HuggingFaceTB/SmolVLM-500M-Instruct"
OWLVIT = "google/owlvit-base-patch32"
EXTRACTOR = "deepset/roberta-base-squad2"

USES = {
    MINILM: "questions and captions",  # first, since dates and places need no other
    SIGLIP: "photo search",
    BLIP: "first look",
    SMOLVLM: "second opinion",
    OWLVIT: "object detection",
    EXTRACTOR: "answers from written text",
}

# The commits that the shipped weights and the figures in docs/ were made with.
REVISIONS = {
    SIGLIP: "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    MINILM: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    BLIP: "787b3d35d57e49572baabd22884b3d5a05acf072",
    SMOLVLM: "753c1752602b5e739af7a7fa6947a635051897a3",
    OWLVIT: "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
    EXTRACTOR: "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
}

# Single files, with their repositories and SHA-256.
FACE_FILES = {
    "face_detection_yunet_2023mar.onnx": (
        "opencv/face_detection_yunet",
        "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    ),
    "face_recognition_sface_2021dec.onnx": (
        "opencv/face_recognition_sface",
        "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
    ),
}
