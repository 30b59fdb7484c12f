package archlint.rules.platform.platform_restriction

refusals contains refusal if {
	input.object.provisioner in data.profile.admission.storageProvisioners.names
	_is("storage.k8s.io", {"StorageClass"})
	refusal := {
		"by": "storageProvisioners",
		"key": "provisioner",
		"reason": $"it uses the provisioner {input.object.provisioner}",
		"path": ["provisioner"],
		"advice": "Use the platform's CSI driver as the provisioner.",
	}
}
