# Topics are in paraphrase. The fields are described in rows.py.
name: SPIRIT 2025
kind: protocol
credit: >-
  Paraphrased from SPIRIT 2025 (Chan et al., doi:10.1136/bmj-2024-081477, CC BY 4.0). The match between its
  rows and what is searched for is this project's own, not an official crosswalk.
sections:
  Administrative information:
    - number: "1a"
      topic: Title
      asks: Design, population and interventions, and that it is a protocol
      needs: [1a_Title_Randomized or 1b_Title_Type, 1e_Title_Population, 1f_Title_Intervention]
      related: [1c_Title_Framework, 1d_Title_Centers, 1g_Title_Acronym]
      unchecked: that the title says “protocol”
    - number: "1b"
      topic: Structured summary
      asks: A summary with the items of the WHO trial registration data set
      related: [2_Abstract_structured]
      advice: Add a structured summary of the design and methods that covers the items of the WHO trial registration data set.
    - number: "2"
      topic: Protocol version
      asks: Date and identifier
      needs: [Protocol_version]
    - number: "3a"
      topic: Contributors
      asks: Names, affiliations and roles
      needs: [5b_Contributors_roles]
    - number: "3b"
      topic: Sponsor
      asks: Name and contact details
      needs: [5a_Sponsor]
      unchecked: the contact details
    - number: "3c"
      topic: Role of sponsor and funders
      asks: Their part and their authority
      related: [5a_Sponsor, 4_Funding]
      advice: Say what part the sponsor and funders have in the design, conduct, analysis and reporting, and whether they have the last word on any of them.
    - number: "3d"
      topic: Oversight groups
      asks: Their make-up and duties
      needs: [5c_Oversight_committees]
      conditional: true
  Open science:
    - number: "4"
      topic: Registration
      asks: Registry, number, web address and date, or the intended registry
      needs: [3a_Registry_number]
      essential: true
      unchecked: the registry's web address and the date of registration
    - number: "5"
      topic: Protocol and analysis plan
      asks: Where to get the protocol and the statistical analysis plan
      needs: [3b_Protocol_access or 31c_Sharing_Materials]
      unchecked: the statistical analysis plan
    - number: "6"
      topic: Data sharing
      asks: Where and how data, code and materials will be available
      needs: [31d_Sharing_Data]
      related: [31e_Sharing_Code, 31c_Sharing_Materials]
      unchecked: the data dictionary, code and materials
    - number: "7a"
      topic: Funding
      asks: Funding and other support
      needs: [4_Funding]
      essential: true
    - number: "7b"
      topic: Conflicts of interest
      asks: Those of the principal investigators and steering committee
      needs: [28_Financial_interests]
      essential: true
      unchecked: the steering committee's interests
    - number: "8"
      topic: Dissemination
      asks: How results will reach participants, professionals and the public
      needs: [31a_Dissemination]
  Introduction:
    - number: "9a"
      topic: Background
      asks: Reasons for the trial, and earlier studies of benefit and harm
      needs: [Background]
    - number: "9b"
      topic: Choice of comparator
      asks: Why this comparator
      advice: Explain why this comparator was chosen.
    - number: "10"
      topic: Objectives
      asks: Aims, for benefits and harms
      needs: [7_Objectives]
      unchecked: objectives about harms
  Methods:
    - number: "11"
      topic: Patient and public involvement
      asks: Past or planned involvement
      needs: [Public_involvement]
    - number: "12"
      topic: Trial design
      asks: Type, allocation ratio and framework
      needs: [8a_Design_Type, 8d_Design_Ratio, 8b_Design_Framework]
    - number: "13"
      topic: Setting
      asks: Kinds of setting and places
      needs: [9_Setting]
      related: [8c_Design_Centers]
    - number: "14a"
      topic: Eligibility of participants
      asks: Who can take part
      needs: [10a_Participants_inclusion]
      essential: true
    - number: "14b"
      topic: Eligibility of sites and staff
      asks: Criteria for sites and for those who deliver the interventions
      needs: [10b_Center_interventionist_inclusion]
      conditional: true
    - number: "15a"
      topic: Intervention and comparator
      asks: Each group's intervention, in enough detail to repeat it, and where any manuals are
      needs: [11a_Intervention_Description]
      essential: true
      unchecked: where manuals and materials can be found
    - number: "15b"
      topic: Stopping or changing treatment
      asks: When to stop or change a participant's treatment
      needs: [11b_Intervention_Modification]
    - number: "15c"
      topic: Adherence
      asks: How it will be improved and tracked
      needs: [11c_Intervention_Monitoring]
    - number: "15d"
      topic: Other care
      asks: What is allowed or banned
      needs: [11d_Intervention_Concomitant]
    - number: "16"
      topic: Outcomes
      asks: "Primary and secondary outcomes: variable, metric, aggregation and time point"
      needs: [12a_Outcomes_Definitions]
      essential: true
      unchecked: that every outcome has all four elements
    - number: "17"
      topic: Harms
      asks: How they are defined and will be assessed
      needs: [22_Harms_non-systematic]
      essential: true
    - number: "18"
      topic: Participant timeline
      asks: The schedule of enrolment, treatment and visits
      needs: [13_Participant_timeline]
    - number: "19"
      topic: Sample size
      asks: How the sample size was set, with all assumptions
      needs: [14a_Sample_size, 14b_Sample_Calculation]
      essential: true
    - number: "20"
      topic: Recruitment
      asks: How the target will be reached
      needs: [15_Recruitment]
    - number: "21a"
      topic: Sequence generation
      asks: Who will make the sequence and how
      needs: [16a_Randomization_Generation, 16g_Personnel_Sequence]
      essential: true
    - number: "21b"
      topic: Type of randomisation
      asks: The type and any strata, with block details kept in a separate document
      needs: [16b_Randomization_Type, 16d_Randomization_Strata]
      unwanted:
        16c_Randomization_Block_size: The block size seems to be stated. Keep it where recruiting staff cannot read it.
    - number: "22"
      topic: Allocation concealment
      asks: How the sequence will be applied and kept hidden
      needs: [16e_Allocation_Mechanism, 16f_Allocation_Concealment]
      essential: true
    - number: "23"
      topic: Access to the sequence
      asks: Whether those who enrol or assign participants can see the sequence
      related: [16h_Personnel_Enrollment, 16f_Allocation_Concealment]
      advice: Say whether the people who enrol participants, and those who assign them, will be able to see the random sequence.
    - number: "24a"
      topic: Who is blinded
      asks: Who will be blinded after assignment
      needs: [17a_Masking_People_masked or 17b_Masking_Not_masked]
      related: [17c_Masking_Type]
      essential: true
    - number: "24b"
      topic: How blinding is achieved
      asks: How, and how alike the interventions are
      needs: [17e_Masking_Similarity]
      conditional: true
    - number: "24c"
      topic: Unblinding
      asks: When and how to unblind
      needs: [17d_Masking_Unblinding]
      conditional: true
    - number: "25a"
      topic: Data collection
      asks: Plans, instruments and quality steps
      needs: [18a_Data_Collection]
    - number: "25b"
      topic: Retention
      asks: Keeping participants, and data from those who stop or deviate
      needs: [18b_Data_Retention]
    - number: "26"
      topic: Data management
      asks: Entry, coding, security, storage and checks
      needs: [19_Data_Management]
    - number: "27a"
      topic: Statistical methods
      asks: How the groups will be compared, on harms too
      needs: [20a_Statistical_methods_Outcomes]
      essential: true
      unchecked: the methods for harms
    - number: "27b"
      topic: Analysis population
      asks: Who is in each analysis, and in which group
      needs: [20c_Statistical_methods_Analysis_population]
      essential: true
    - number: "27c"
      topic: Missing data
      asks: How missing data will be handled
      needs: [20d_Statistical_methods_Missing_data]
    - number: "27d"
      topic: Further analyses
      asks: Methods for subgroup and sensitivity analyses
      needs: [20b_Statistical_methods_Other_Analyses]
      conditional: true
    - number: "28a"
      topic: Data monitoring committee
      asks: Members, role and independence, or why there is none
      needs: [21a_Data_monitoring_committee]
      unchecked: its independence from sponsor and funder
    - number: "28b"
      topic: Interim analyses
      asks: Interim analyses and stopping rules, who sees them and who decides
      needs: [21b_Interim_analyses, 21c_Stopping_guidelines]
      conditional: true
    - number: "29"
      topic: Trial monitoring
      asks: How and how often conduct will be monitored, or why not
      needs: [23_Auditing]
  Ethics:
    - number: "30"
      topic: Ethics approval
      asks: Plans to seek approval from an ethics committee
      needs: [24_Ethics]
      essential: true
    - number: "31"
      topic: Amendments
      asks: How important changes will be communicated
      needs: [25_Amendments]
    - number: "32a"
      topic: Consent or assent
      asks: Who will obtain it and how
      needs: [26a_Consent_Obtaining]
      essential: true
    - number: "32b"
      topic: Consent for further studies
      asks: Extra consent for other uses of data and specimens
      needs: [26b_Consent_Provisions]
      conditional: true
    - number: "33"
      topic: Confidentiality
      asks: How personal data will be protected
      needs: [27_Confidentiality]
    - number: "34"
      topic: Care after the trial
      asks: Later care, and compensation for harm
      needs: [30_Post_trial_care]
      conditional: true
