package archlint.lib.volumes

import data.archlint.lib.fields

# METADATA
# description: The access modes of a class's volumes, where they are file systems. Undefined where unknown.
offered_modes(class) := ["ReadWriteOnce"] if {
	driver_of(class) in _disk_drivers
} else := _stock_modes(class)

_stock_modes(class) := data.profile.storageAccessModes[class] if not data.release.storageClasses[class]

# METADATA
# description: The indexes of the access modes of a declared claim that its class does not offer.
refused_modes(request) := [i |
	fields.text(request.spec, "volumeMode") != "Block"
	class := resolved(request.class)
	offered := offered_modes(class)
	not data.release.volumeClasses[class]
	some i, mode in fields.list(request.spec, "accessModes")
	not mode in offered
	not _implied(mode, offered, request.spec)
]

# METADATA
# description: The CSI driver behind a class that the release creates.
driver_of(class) := object.get(_migrated, provisioner, provisioner) if {
	provisioner := data.release.storageClasses[class].provisioner
}

# METADATA
# description: Holds for a class of the release whose claims wait for a driver that the cluster does not have.
lacks_driver(class) if class in _driverless

_driverless contains class if {
	listed := data.profile.volumeDrivers
	some class, declared in data.release.storageClasses
	declared.provisioner != _static
	not data.release.volumeClasses[class]
	every name in {declared.provisioner, driver_of(class)} {
		not name in listed
		not data.release.volumeDrivers[name]
	}
}

_static := "kubernetes.io/no-provisioner"

# Kubernetes hands the work of its former built-in provisioners to these.
_migrated := {
	"kubernetes.io/aws-ebs": "ebs.csi.aws.com",
	"kubernetes.io/azure-disk": "disk.csi.azure.com",
	"kubernetes.io/azure-file": "file.csi.azure.com",
	"kubernetes.io/cinder": "cinder.csi.openstack.org",
	"kubernetes.io/gce-pd": "pd.csi.storage.gke.io",
	"kubernetes.io/portworx-volume": "pxd.portworx.com",
	"kubernetes.io/vsphere-volume": "csi.vsphere.vmware.com",
}

# These make block disks, and refuse a file system that several nodes write to.
_disk_drivers := {"disk.csi.azure.com", "ebs.csi.aws.com", "ebs.csi.eks.amazonaws.com", "pd.csi.storage.gke.io"}

# Kubernetes itself keeps a volume to one pod.
_implied("ReadWriteOncePod", offered, _) if "ReadWriteOnce" in offered

# Some disks can be read from many nodes once they are filled from a snapshot.
_implied("ReadOnlyMany", _, spec) if is_object(object.get(spec, "dataSource", object.get(spec, "dataSourceRef", null)))

_implied("ReadOnlyMany", offered, _) if "ReadWriteMany" in offered

# A file share is attached to no node, and a local volume draws every pod to its own. Names are all that tells them.
_needs_no_attaching(name) if {
	some word in split(strings.replace_n({".": "-", "/": "-"}, lower(name)), "-")
	word in {
		"azurefile", "cephfs", "efs", "file", "filestore", "nfs", "rwx", "smb",
		"hostpath", "local", "lvm", "topolvm", "zfs",
	}
}
